#include "memory/view_tables.h"

#include "memory/local_state.h"
#include "memory/standing.h"
#include "memory/views.h"

namespace keepstone {

Result<void> reset_item_tables(Store& store) {
  TRY(store.db.script(R"(
DROP TABLE IF EXISTS items;
DROP TABLE IF EXISTS titles;
DROP TABLE IF EXISTS groups;
DROP TABLE IF EXISTS refs;
DROP TABLE IF EXISTS tallies;
DROP TABLE IF EXISTS decisions;
DROP TABLE IF EXISTS reclassified;
DROP TABLE IF EXISTS names;
DROP TABLE IF EXISTS layouts;
DROP TABLE IF EXISTS records;
DROP TABLE IF EXISTS readings;
DROP TABLE IF EXISTS copies;
DROP TABLE IF EXISTS set_aside;

CREATE TABLE items (
  first_passage INTEGER PRIMARY KEY,
  passages INTEGER NOT NULL,
  position INTEGER NOT NULL UNIQUE,
  kind INTEGER NOT NULL,
  status INTEGER NOT NULL,
  valid_to INTEGER,
  privacy INTEGER NOT NULL,
  occurred_at INTEGER,
  sort_time INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  writer INTEGER NOT NULL,
  conversation INTEGER,
  import INTEGER,
  project INTEGER,
  source INTEGER,
  wording INTEGER,
  flagged INTEGER NOT NULL,
  speaker INTEGER,
  role INTEGER NOT NULL,
  importance INTEGER NOT NULL,
  links INTEGER NOT NULL,
  traits BLOB NOT NULL);
CREATE INDEX items_by_time ON items (sort_time, clock);
CREATE INDEX items_by_conversation ON items (conversation, clock) WHERE conversation IS NOT NULL;
CREATE INDEX items_by_kind ON items (kind) WHERE kind != 0;
CREATE INDEX items_by_project ON items (project) WHERE project IS NOT NULL;
CREATE INDEX items_by_wording ON items (wording) WHERE wording IS NOT NULL;

CREATE TABLE titles (
  position INTEGER PRIMARY KEY,
  conversation INTEGER NOT NULL,
  privacy INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  writer INTEGER NOT NULL);
CREATE INDEX titles_by_conversation ON titles (conversation, clock);

CREATE TABLE groups (
  tag INTEGER PRIMARY KEY,
  sort INTEGER NOT NULL,
  id TEXT NOT NULL,
  alias INTEGER,
  items INTEGER NOT NULL);

CREATE TABLE refs (
  target BLOB NOT NULL,
  type INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (target, type, position)) WITHOUT ROWID;

CREATE TABLE decisions (position INTEGER PRIMARY KEY, clock INTEGER NOT NULL, writer INTEGER NOT NULL);
CREATE TABLE reclassified (position INTEGER PRIMARY KEY, privacy INTEGER NOT NULL,
  clock INTEGER NOT NULL, writer INTEGER NOT NULL);

CREATE TABLE copies (position INTEGER PRIMARY KEY, id BLOB NOT NULL, shown INTEGER NOT NULL,
  privacy INTEGER NOT NULL);
CREATE INDEX copies_by_id ON copies (id);
CREATE INDEX copies_by_shown ON copies (shown);

CREATE TABLE set_aside (position INTEGER PRIMARY KEY, reason INTEGER NOT NULL);

CREATE TABLE names (
  name INTEGER NOT NULL,
  naming INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (name, naming, position)) WITHOUT ROWID;
CREATE INDEX names_by_position ON names (position);

CREATE TABLE layouts (position INTEGER PRIMARY KEY, page INTEGER NOT NULL, clock INTEGER NOT NULL,
  writer INTEGER NOT NULL);
CREATE INDEX layouts_by_page ON layouts (page, clock);

CREATE TABLE records (position INTEGER PRIMARY KEY, type TEXT NOT NULL, clock INTEGER NOT NULL,
  writer INTEGER NOT NULL, is_open INTEGER NOT NULL);
CREATE INDEX records_by_type ON records (type, clock);
CREATE INDEX open_records ON records (type, clock) WHERE is_open;

CREATE TABLE readings (position INTEGER PRIMARY KEY);

-- Not a view: it says how far each agent's log has been captured, and outlives a rebuild.
CREATE TABLE IF NOT EXISTS cursors (log INTEGER PRIMARY KEY, opening INTEGER, turn INTEGER,
  bookmark BLOB, unwanted INTEGER, size INTEGER, mark INTEGER);

CREATE TABLE tallies (kind INTEGER PRIMARY KEY, items INTEGER NOT NULL, passages INTEGER NOT NULL);
)"));
  TRY(store.feed.reset());
  return store.db.script(fmt(R"(
CREATE TRIGGER items_are_restated AFTER UPDATE ON items BEGIN
  INSERT INTO changes (kind, first, last)
  VALUES ({}, NEW.first_passage, NEW.first_passage + NEW.passages - 1);
END)",
                             std::to_underlying(Change::Kind::restated)));
}

Result<void> reset_view_tables(Store& store) {
  TRY(reset_item_tables(store));
  TRY(store.keywords.reset());
  TRY(store.vectors.reset());
  TRY(create_uses(store.db));
  TRY(kLastPassage.set(store.db, 0));
  return kViewsVersion.set(store.db, kCurrentViewsVersion);
}

}  // namespace keepstone
