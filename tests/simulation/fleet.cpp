#include "simulation/fleet.h"

#include <ranges>

#include "harvest/ledger.h"
#include "memory/absence.h"
#include "memory/classification.h"
#include "memory/parcel.h"
#include "sync/membership.h"
#include "sync/merger.h"

namespace keepstone {
namespace {

constexpr std::size_t kSharedSources = 6;
constexpr int kNeverCut = 1'000'000;

/// Up to a week off, and now and then set back.
Effects skewed_effects(std::uint64_t seed) {
  Effects effects = seeded_effects(seed);
  const Time skew = (static_cast<Time>(seed % 15) - 7) * kDay;
  effects.now = [steady = effects.now, skew] {
    const Time time = steady();
    return time + skew - (time / kSecond % 11 == 0 ? kHour : 0);
  };
  effects.vfs = SimulatedDisk::kVfs;
  return effects;
}

std::string word_in(const Item& item) {
  return std::string(item.text().substr(0, item.text().find(' ')));
}

std::string first_difference(const std::string& one, const std::string& other) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
  const std::size_t start = one.rfind('\n', at == 0 ? 0 : at - 1) + 1;
  const auto line = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  return fmt("'{}' and '{}'", line(one), line(other));
}

}  // namespace

Fleet::Fleet(std::uint64_t seed) : random_(seed), has_a_partial_replica_(seed % 4 == 0) {
  disk_.emplace(scratch_.path(), DiskImage());
  for (std::size_t node = 0; node < kLasting + (seed % 3 == 0 ? 1 : 0); ++node) {
    TestMind& home = homes_.emplace_back(skewed_effects(random_()));
    home.files.home = scratch_.path() / fmt("home{}", node);
    Holding holding;
    if (node == 2 && has_a_partial_replica_) holding.classes = {Privacy::shareable};
    if (node > 0) pair(homes_.front(), home, fmt("node{}", node), holding);
  }
  for (std::size_t node = 1; node < homes_.size(); ++node) must(sync(homes_[node], homes_.front()));
}

Fleet::~Fleet() { homes_.clear(); }

void Fleet::note(const std::string& what, std::size_t node) {
  ++tally[what];
  story += fmt("{} {}; ", what, node);
}

std::optional<Item> Fleet::any_item(TestMind& home) {
  const std::vector<Item> items = home.items();
  if (items.empty()) return std::nullopt;
  return items[below(items.size())];
}

void Fleet::keep(TestMind& home, Draft draft) {
  acknowledged_.insert(home.record(std::move(draft)));
}

/// Of one of a few sources that every device has, as an import would store it.
void Fleet::import_version(TestMind& home, Kind kind) {
  const std::string word = fmt("quill{}{}x", name_of(kind), below(kSharedSources));
  Draft draft = turn(fmt("{} in version {}", word, kind == Kind::message ? 0 : below(3)),
                     {.speaker = "Mira", .privacy = static_cast<Privacy>(below(3))});
  draft.type = name_of(kind);
  draft.origin = origin_of(home.store().identity.secret, {word});
  must(home.mind().write(home.task, [&](Recorder& recorder) -> Result<void> {
    Ledger ledger(home.store());
    ledger.use(&recorder);
    const Earlier earlier = TRY(ledger.with_origin(must(draft.origin)));
    if (earlier.is_opaque || (earlier.kept && kind == Kind::message) ||
        (earlier.erased && below(4) != 0))
      return {};
    if (earlier.kept) {
      draft.refs.push_back({RefType::supersedes, earlier.kept->envelope.id});
      draft.body.privacy = must(earlier.kept->body).privacy;
    }
    if (earlier.erased) readmitted_words_.insert(word);
    if (&home != &homes_.back() || homes_.size() == kLasting) written_words_.insert(word);
    acknowledged_.insert(TRY(ledger.add(draft, earlier.erased)));
    return {};
  }));
}

void Fleet::derive_fact(TestMind& home, bool as_merger) {
  const std::optional<Item> source = any_item(home);
  if (!source) return;
  std::optional<MergerRole> role;
  if (as_merger) role = must(MergerRole::take_or_submit(home.mind(), home.task));
  if (as_merger && !role) return;
  Draft fact{.type = name_of(Kind::fact), .body = {.privacy = source->body.privacy}};
  fact.body.set(field::kText, fmt("{} gives fact {}", word_in(*source), below(1000)));
  fact.refs = {{RefType::derived_from, source->id()}};
  if (const auto old = any_item(home);
      old && old->row.kind == Kind::fact && old->id() != source->id())
    fact.refs.push_back({below(3) == 0 ? RefType::contests : RefType::supersedes, old->id()});
  keep(home, std::move(fact));
  if (role) keep(home, {.type = kRunEvent, .refs = {{RefType::read, source->id()}}});
}

void Fleet::forget_item(TestMind& home) {
  const std::optional<Item> item = any_item(home);
  if (!item) return;
  home.forget({item->id()});
  if (item->row.kind != Kind::fact) forgotten_words_.insert(word_in(*item));
}

void Fleet::move_item(std::size_t node) {
  TestMind& home = homes_[node];
  const std::optional<Item> item = any_item(home);
  // What a revoked device moves is gone, since only the erasure counts.
  if (!item || node >= kLasting) return;
  const Result<Parcel> parcel = pack(home.mind(), {.ids = {item->id().text()}}, home.task);
  if (!parcel) return;
  ErasureRequest originals{.loss = Loss::moved};
  for (const auto& [original, copy] :
       must(unpack(home.mind(), parcel->from, parcel->items, "moved", home.task)))
    originals.selection.ids.push_back(original.text());
  must(forget(home.mind(), originals, home.task));
  note("move", node);
}

void Fleet::change_roster(std::size_t node) {
  TestMind& home = homes_[node];
  if (node >= kLasting) return;
  const bool revokes = homes_.size() > kLasting && below(2) == 0;
  const Result<void> done = revokes ? revoke_device(home.mind(), "node3", {}, home.task)
                                    : move_lease(home.mind(), "", home.task);
  if (done) note(revokes ? "revocation" : "handover", node);
}

void Fleet::write_something(std::size_t node) {
  TestMind& home = homes_[node];
  const std::size_t choice = below(17);
  if (choice < 6) {
    note("import", node);
    import_version(home, choice < 3 ? Kind::message : Kind::document);
  } else if (choice < 11) {
    note("fact", node);
    derive_fact(home, choice > 8);
  } else if (choice < 13) {
    note("erasure", node);
    forget_item(home);
  } else if (choice == 13) {
    change_roster(node);
  } else if (choice == 14) {
    move_item(node);
  } else if (const auto item = any_item(home)) {
    note("classification", node);
    must(classify(home.mind(), {.ids = {item->id().text()}}, static_cast<Privacy>(below(4)), false,
                  home.task));
  }
}

Result<Exchanged> Fleet::sync_badly(std::size_t near, std::size_t far, int steps_until_cut) {
  const std::size_t batch_bytes = 1 + below(1500);
  const SyncSide near_side = TRY(side_of(homes_[near], homes_[far], batch_bytes));
  const SyncSide far_side = TRY(side_of(homes_[far], homes_[near], batch_bytes));
  const SyncSide network = [&](SyncStep step, std::string_view request) -> Result<std::string> {
    if (step == SyncStep::take && below(3) == 0)
      delayed_.push_back({far, near, std::string(request)});
    if (steps_until_cut-- == 0) return fail(Errc::unreachable, "The request was lost.");
    Result<std::string> reply = far_side(step, request);
    if (steps_until_cut-- == 0) return fail(Errc::unreachable, "The reply was lost.");
    return reply;
  };
  return exchange_events(near_side, network, homes_[near].task);
}

void Fleet::try_to_sync(std::size_t near, std::size_t far) {
  const bool crashes = below(6) == 0;
  if (crashes) {
    for (TestMind& home : homes_) home.mind();
    disk_->fault = Fault::dead;
    disk_->faulty_step = disk_->steps.size() + below(120);
  }
  story += fmt("sync {}>{}: ", near, far);
  const auto done = sync_badly(near, far, below(3) == 0 ? static_cast<int>(below(16)) : kNeverCut);
  if (crashes) {
    note("crash", near);
    cut_power(static_cast<Unsynced>(below(3)));
  } else if (!done && done.error().code == Errc::unreachable) {
    note("cut", near);
  } else if (!done && done.error().code == Errc::forbidden) {
    note("refusal", near);
  } else {
    must(done);
    note("sync", near);
  }
}

/// Again, or for the first time, and after later ones.
void Fleet::deliver_late() {
  if (delayed_.empty()) return;
  const Delayed& late = delayed_[below(delayed_.size())];
  const auto taken = must(side_of(homes_[late.to], homes_[late.from]))(SyncStep::take, late.batch);
  if (!taken && taken.error().code != Errc::forbidden) must(taken);
  note("late batch", late.to);
}

void Fleet::cut_power(Unsynced unsynced, const DiskImage& put_back, const Path& in_folder) {
  disk_->fault = Fault::dead;
  disk_->faulty_step = 0;
  for (TestMind& home : homes_) home.close();
  DiskImage image = disk_->model.after_crash(unsynced, random_);
  const auto is_its = [&](const auto& file) {
    return std::ranges::contains(file.first, in_folder.filename());
  };
  if (!put_back.empty()) {
    std::erase_if(image, is_its);
    image.insert_range(put_back | std::views::filter(is_its));
  }
  disk_.emplace(scratch_.path(), image);
}

/// What it wrote since the snapshot has reached another node, so its next write forks its log.
void Fleet::roll_back(std::size_t node) {
  const DiskImage snapshot = disk_->model.after_crash(Unsynced::kept, random_);
  keep(homes_[node], message("ahead of a snapshot"));
  if (!sync_badly(node, node == 0 ? 1 : 0, kNeverCut)) return;
  cut_power(Unsynced::kept, snapshot, homes_[node].files.home);
  std::erase_if(delayed_, [&](const Delayed& late) { return late.to == node; });
  keep(homes_[node], message("after the snapshot"));
  note("clone", node);
}

void Fleet::live(int steps) {
  for (int step = 0; step < steps; ++step) {
    const std::size_t node = below(homes_.size());
    const std::size_t other = (node + 1 + below(homes_.size() - 1)) % homes_.size();
    const std::size_t choice = below(60);
    if (choice < 35) {
      write_something(node);
    } else if (choice < 52) {
      if (parts_[node] == parts_[other]) try_to_sync(node, other);
    } else if (choice < 56) {
      for (std::size_t& part : parts_) part = below(3) / 2;
      note("partition", node);
    } else if (choice < 59) {
      deliver_late();
    } else if (node < 2) {
      roll_back(node);
    }
  }
}

std::string Fleet::complaint_about(TestMind& home) {
  if (const auto problems = home.problems(); !problems.empty()) return problems.front();
  Store& store = home.store();
  if (must(lacks_bodies_held_elsewhere(store.db))) return "a body never arrived";
  for (const Id& id : acknowledged_) {
    const auto is_only_on_the_revoked = [&] {
      return homes_.size() > kLasting && must(homes_.back().store().log.find(id));
    };
    if (!must(store.log.find(id)) && !is_only_on_the_revoked()) return "an event was lost";
  }
  const std::string bytes = bytes_under(home.files.home);
  const std::string texts = join(home.texts(), " ");
  for (const std::string& word : written_words_) {
    const bool is_forgotten = forgotten_words_.contains(word);
    if (is_forgotten && !readmitted_words_.contains(word) && bytes.contains(word))
      return fmt("{} was forgotten, and is still there", word);
    if (!is_forgotten && !texts.contains(word)) return fmt("{} went unasked", word);
  }
  for (const Item& item : home.items()) {
    for (const Id& source : item.envelope.targets(RefType::derived_from)) {
      const Position position = must(must(store.log.find(source)));
      const auto row = must(Items(store, Scope::everything()).at(position));
      if (must(store.log.is_erased(position))) return "a fact outlived its source";
      if (row && row->privacy < item.row.privacy) return "a fact is more open than its source";
    }
  }
  return "";
}

std::string Fleet::settle() {
  // An erasure that a revoked device kept to itself is no promise of the others'.
  if (homes_.size() > kLasting && !sync(homes_.back(), homes_.front())) {
    const std::string left = bytes_under(homes_.back().files.home);
    for (const std::string& word : written_words_) {
      if (forgotten_words_.contains(word) && !left.contains(word)) readmitted_words_.insert(word);
    }
  }
  if (has_a_partial_replica_)
    must(change_device(homes_[0].mind(), "node2", Holding(), "", homes_[0].task));
  if (loses_an_erasure) forgotten_words_.insert_range(written_words_);
  constexpr int kMostSettlingRounds = 10;
  for (int round = 0, quiet_rounds = 0; quiet_rounds < 2; ++round) {
    if (round == kMostSettlingRounds) return "they never settle";
    std::int64_t moved = 0;
    for (std::size_t node = 0; node < kLasting; ++node) {
      const Exchanged done = must(sync(homes_[node], homes_[(node + 1) % kLasting]));
      moved += done.sent + done.received;
    }
    quiet_rounds = moved == 0 ? quiet_rounds + 1 : 0;
  }
  const std::string views = views_of(homes_.front());
  for (const std::string_view row : {"copy", "aside"}) {
    if (views.contains(fmt("{} ", row))) ++tally[fmt("ends with {}", row)];
  }
  for (TestMind& home : homes_ | std::views::take(kLasting)) {
    if (const std::string own = views_of(home); own != views)
      return "the views differ: " + first_difference(views, own);
    if (std::string complaint = complaint_about(home); !complaint.empty()) return complaint;
  }
  return "";
}

}  // namespace keepstone
