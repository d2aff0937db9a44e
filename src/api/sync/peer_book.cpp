#include "api/sync/peer_book.h"

#include "base/json.h"

namespace keepstone {
namespace {

Json contact_json(const Contact& contact) {
  return {{"address", contact.address},
          {"synced_at", contact.synced_at ? Json(*contact.synced_at) : Json()},
          {"fault", contact.fault}};
}

Json bookmark_json(const Bookmark& mark) {
  return {{"number", mark.number}, {"id", mark.id.text()}};
}

std::string text_of(const PeerBook& book) {
  Json peers = Json::array();
  for (const Peer& peer : book.peers) {
    Json& entry = peers.emplace_back(contact_json(peer));
    entry["key"] = to_hex(bytes_of(peer.key));
    entry["heads"] = to_base64(encode(peer.heads));
  }
  return to_line({{"mind", book.mind.text()},
                  {"peers", peers},
                  {"database", contact_json(book.database)},
                  {"pulled", bookmark_json(book.progress.pulled)},
                  {"pushed", bookmark_json(book.progress.pushed)}}) +
         "\n";
}

std::optional<std::int64_t> integer_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_number_integer() ? std::optional<std::int64_t>(*found)
                                                             : std::nullopt;
}

Contact contact_in(const Json& json) {
  return {std::string(text_at(json, "address")), integer_at(json, "synced_at"),
          std::string(text_at(json, "fault"))};
}

Bookmark bookmark_in(const Json& json) {
  return {integer_at(json, "number").value_or(0), Id::parse(text_at(json, "id")).value_or(Id{})};
}

}  // namespace

Path sync_file(const MindFiles& files, std::string_view suffix) {
  return with_suffix(sync_folder_of(files.home) / files.name, suffix);
}

PeerBook PeerBook::load(const MindFiles& files) {
  Result<Json> json = read_file(sync_file(files, ".json")).and_then(parse_json);
  if (!json || !json->is_object()) return {};
  PeerBook book{.mind = Id::parse(text_at(*json, "mind")).value_or(Id{}),
                .database = contact_in((*json)["database"]),
                .progress = {bookmark_in((*json)["pulled"]), bookmark_in((*json)["pushed"])}};
  for (const Json& entry : (*json)["peers"]) {
    const std::string heads = from_base64(text_at(entry, "heads")).value_or("");
    ByteReader in(heads);
    if (const auto key = from_hex(text_at(entry, "key")).and_then(to_fixed<32>))
      book.peers.push_back({contact_in(entry), *key, read_heads(in)});
  }
  return book;
}

PeerBook PeerBook::load(const MindFiles& files, const Id& mind) {
  PeerBook book = load(files);
  return book.mind == mind ? book : PeerBook{mind};
}

Result<void> PeerBook::update(const MindFiles& files, const Id& mind,
                              const std::function<void(PeerBook&)>& change) {
  TRY(create_private_folder(sync_folder_of(files.home)));
  const FileLock lock = TRY(FileLock::acquire(sync_file(files, ".lock")));
  PeerBook book = load(files, mind);
  change(book);
  const std::string text = text_of(book);
  if (read_file(sync_file(files, ".json")).value_or("") == text) return {};
  return replace_file(sync_file(files, ".json"), text);
}

Result<void> PeerBook::remove(const MindFiles& files) {
  for (const char* suffix : {".json", ".lock", ".team", ".arrived", ".settling", ".settle-lock"})
    TRY(remove_file(sync_file(files, suffix)));
  return {};
}

std::vector<Contact> PeerBook::contacts() const {
  std::vector<Contact> called(peers.begin(), peers.end());
  called.push_back(database);
  std::erase_if(called, [](const Contact& contact) { return contact.address.empty(); });
  return called;
}

const Peer* PeerBook::find(const PublicKey& key) const {
  const auto found = std::ranges::find(peers, key, &Peer::key);
  return found == peers.end() ? nullptr : &*found;
}

Peer& PeerBook::find_or_add(const PublicKey& key) {
  const auto found = std::ranges::find(peers, key, &Peer::key);
  return found == peers.end() ? peers.emplace_back(Peer{.key = key}) : *found;
}

std::vector<MindFiles> shared_minds(const Path& home) {
  std::vector<MindFiles> minds;
  std::error_code fault;
  for (std::filesystem::directory_iterator file(sync_folder_of(home), fault);
       !fault && file != end(file); file.increment(fault)) {
    MindFiles files{home, file->path().stem()};
    if (file->path().extension() == ".json" && is_plain_name(files.name) && Mind::exists(files))
      minds.push_back(std::move(files));
  }
  std::ranges::sort(minds, {}, &MindFiles::name);
  return minds;
}

Result<void> note_sync(const MindFiles& files, const Id& mind, const PublicKey& peer,
                       std::string_view address, const Heads& heads, Time now) {
  return PeerBook::update(files, mind, [&](PeerBook& book) {
    Peer& known = book.find_or_add(peer);
    // A sync with nothing new, every few seconds, is not worth a write to the disk.
    if (known.heads != heads || !known.fault.empty() || now - known.synced_at.value_or(0) > kMinute)
      known.synced_at = now;
    known.heads = heads;
    known.fault.clear();
    if (address.empty()) return;
    for (Peer& other : book.peers) {
      if (other.address == address) other.address.clear();
    }
    known.address = address;
  });
}

}  // namespace keepstone
