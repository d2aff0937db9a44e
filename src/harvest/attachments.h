#pragma once

#include <string>
#include <vector>

#include "harvest/intake.h"
#include "harvest/sources.h"
#include "harvest/survey.h"

namespace keepstone {

/// Walks the source once more, and stores each file that a stored record names as an asset: a
/// ChatGPT upload, a Gemini attachment, an image embedded in a note. Returns warnings.
[[nodiscard]] Result<std::vector<std::string>> store_attachments(const Source& source,
                                                                 const Survey& survey,
                                                                 Intake& intake, const Task& task);

}  // namespace keepstone
