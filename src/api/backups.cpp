#include "api/backups.h"
namespace keepstone {
void refresh_backups(Call&) {}
Result<std::vector<std::string>> remove_backups_of(Call&, const MindFiles&) { return {}; }
Result<std::vector<std::string>> repair_from_backups(Call&) { return {}; }
Result<std::vector<std::string>> check_receipt(Call&, const Path&) { return {}; }
}  // namespace keepstone
