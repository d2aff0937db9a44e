#include "memory/layouts.h"

namespace keepstone {

Result<std::vector<Position>> newest_layouts(Store& store) {
  return store.db.integers(
      "SELECT position FROM (SELECT position, row_number() OVER"
      " (PARTITION BY page ORDER BY clock DESC, writer DESC, id DESC) AS age"
      " FROM layouts CROSS JOIN envelopes USING (position)) WHERE age = 1"
      " ORDER BY position");
}

Result<std::vector<Position>> layouts_of(Store& store, Tag page) {
  return store.db.integers(
      "SELECT position FROM layouts CROSS JOIN envelopes USING (position) WHERE page = ?"
      " ORDER BY clock, writer, id",
      {page});
}

}  // namespace keepstone
