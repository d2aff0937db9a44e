#pragma once

#include <vector>

#include "wiki/composer.h"

// Which pages there should be, and what is on each. Each adds to `pages`, and depends on the facts
// and the time zone alone.

namespace keepstone {

/// The profile, speakers, other entities and concepts.
void plan_subject_pages(const FactStock& stock, std::vector<PlannedPage>& pages);
/// Days, weeks and months.
void plan_calendar_pages(const FactStock& stock, std::vector<PlannedPage>& pages);
/// What changed, what is contested, what people share, and what goes together.
void plan_synthesis_pages(const FactStock& stock, std::vector<PlannedPage>& pages);

}  // namespace keepstone
