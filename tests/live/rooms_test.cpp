#include "live/rooms.h"

#include <gtest/gtest.h>

#include "memory/classification.h"
#include "support/properties.h"
#include "support/replicas.h"

namespace keepstone {
namespace {

/// A mind with its rooms, whose clock moves only when told to.
class Device : public TestMind {
 public:
  explicit Device(std::uint64_t seed = 1) : TestMind(seeded_effects(seed)) { restart(); }

  void restart() {
    const auto read = [this](const std::string&, const std::function<Result<void>(Store&)>& work) {
      const Transaction snapshot = must(mind().read());
      return work(store());
    };
    rooms = std::make_unique<Rooms>(read, "", Effects{.now = [this] { return now; }});
  }

  /// As another process would.
  void store_page(const std::string& text) { must(edit_page(mind(), {"Plan", text}, task)); }
  void save(const std::string& text) { must(rooms->save(mind(), {"Plan", text}, task)); }

  std::unique_ptr<Rooms> rooms;
};

/// Does what y-websocket does.
class Typist {
 public:
  explicit Typist(Device& device, std::string page = "Plan")
      : device_(device), page_(std::move(page)) {
    connect();
  }

  void connect() {
    farewell_.reset();
    seat_ = device_.rooms->join("personal", page_);
    send({0, 0}, document_.state_vector());
    listen();
  }

  void start_afresh() {
    document_ = SharedText(++last_client);
    connect();
  }

  void type(const std::string& words, std::size_t at = SIZE_MAX) {
    const std::string before = text();
    const std::string known = document_.state_vector();
    at = character_start(before + " ", std::min(at, before.size()));
    document_.splice({{at, at, words}});
    send({0, 2}, must(document_.update_since(known)));
  }

  std::string text() {
    listen();
    return document_.text();
  }

  std::optional<Parting> parting() {
    listen();
    return farewell_;
  }

  /// Brings its text into the next room.
  [[nodiscard]] std::string carry_message() const {
    std::string message(1, 100);
    put_number(message, std::ranges::max(must(clients_in(document_.state_vector()))));
    put_string(message, document_.text("stored"));
    put_string(message, document_.text());
    return message;
  }

  void send_raw(std::string_view message) { device_.rooms->receive(*seat_, message); }

  void send(std::initializer_list<char> kind, std::string_view payload) {
    std::string message(kind);
    put_string(message, payload);
    send_raw(message);
  }

 private:
  void listen() {
    const SeatOutbox outbox = device_.rooms->collect(*seat_);
    if (outbox.farewell) farewell_ = outbox.farewell->code;
    for (const std::string& message : outbox.messages) {
      ByteReader in(message);
      if (in.number() != 0) continue;
      if (in.number() == 0) {
        send({0, 1}, must(document_.update_since(in.string())));
      } else {
        must(document_.apply(in.string()));
      }
    }
  }

  static inline std::uint64_t last_client = 0;
  Device& device_;
  std::string page_;
  SharedText document_{++last_client};
  std::shared_ptr<Seat> seat_;
  std::optional<Parting> farewell_;
};

void exchange(Device& dialling, Device& dialled) {
  for (std::string offer = dialling.rooms->offer("personal"); !offer.empty();)
    offer = must(dialling.rooms->take("personal", must(dialled.rooms->answer("personal", offer))));
}

struct TwoDevices {
  TwoDevices() {
    a.store_page("Pack 🎒");
    copy_mind(a, b);
  }
  Device a{1};
  Device b{2};
};

TEST(Rooms, AnEditorOutlivesARestartAndItsTextDoesNotDouble) {
  Device device;
  device.store_page("Pack 🎒");
  Typist typist(device);
  typist.type(" and go");

  device.restart();
  typist.connect();

  EXPECT_EQ(typist.text(), "Pack 🎒 and go");
  EXPECT_EQ(Typist(device, "plan").text(), "Pack 🎒 and go");
  EXPECT_FALSE(bytes_under(device.scratch.path()).contains("and go"));
}

TEST(Rooms, UnsavedEditsAreCarriedOverASaveElsewhere) {
  Device device;
  device.store_page("Pack 🎒");
  Typist typist(device);
  typist.type(" and go");

  device.store_page("First, pack 🎒");
  device.rooms->tend();

  EXPECT_EQ(typist.parting(), Parting::page_changed);
  typist.connect();
  EXPECT_EQ(typist.parting(), Parting::page_changed);
  const std::string carry = typist.carry_message();
  typist.start_afresh();
  EXPECT_EQ(typist.text(), "First, pack 🎒 and go");
  typist.send_raw(carry);
  EXPECT_EQ(typist.text(), "First, pack 🎒 and go");
}

TEST(Rooms, ASaveThatStoresNothingNewLeavesNothingUnsaved) {
  Device device;
  device.store_page("Pack");
  Typist typist(device);
  typist.type("\n\n");

  device.save(typist.text());
  device.rooms->tend();

  EXPECT_EQ(typist.text(), "Pack");
  EXPECT_EQ(typist.parting(), std::nullopt);
}

TEST(Rooms, NeitherAStaleEditorNorAStaleDeviceBringsForgottenTextBack) {
  Device a;
  std::ignore = a.mind();
  Device b(2);
  copy_mind(a, b);
  Typist here(a);
  const Typist there(b);
  here.type("The code is 4711");
  exchange(a, b);
  a.save(here.text());

  // The page is now as it was at first: empty.
  a.forget({a.items().front().id()});
  a.rooms->tend();

  EXPECT_EQ(here.parting(), Parting::withdrawn);
  here.connect();
  EXPECT_EQ(here.parting(), Parting::withdrawn);
  const std::string carry = here.carry_message();
  here.start_afresh();
  here.send_raw(carry);
  exchange(a, b);
  exchange(b, a);
  EXPECT_EQ(here.text(), "");
  copy_mind(a, b);
  EXPECT_FALSE(b.rooms->offer("personal").contains("Plan"));
}

TEST(Rooms, ARestrictedPageHasNoRoom) {
  Device device;
  device.store_page("Pack");
  Typist typist(device);

  must(classify(device.mind(), {.ids = {device.items().front().id().text()}}, Privacy::restricted,
                false, device.task));
  device.rooms->tend();

  EXPECT_EQ(typist.parting(), Parting::withdrawn);
  EXPECT_EQ(Typist(device).parting(), Parting::restricted);
  EXPECT_FALSE(device.rooms->has_editors("personal"));
}

TEST(Rooms, BadOrHugeMessagesCostOnlyTheirSenderItsSeat) {
  Device device;
  Typist good(device);
  good.type("Pack");
  using namespace std::string_literals;
  // The last is an update that puts a value in a map.
  for (const std::string& message :
       {""s, "\x07\x00"s, "\x00\x02\x03\xff\xff\xff"s, "\x01\x05\x01\x01\x01\x01{"s,
        "\x00\x02\x0d\x01\x01\x05\x00\x28\x01\x01m\x01k\x01\x78\x00"s}) {
    Typist bad(device);
    bad.send_raw(message);
    EXPECT_EQ(bad.parting(), Parting::bad_message);
  }
  Typist greedy(device);
  greedy.type(std::string(SharedText::kMostBytes, 'a'));

  EXPECT_EQ(greedy.parting(), Parting::too_large);
  EXPECT_EQ(good.text(), "Pack");
  EXPECT_THAT(outcome(device.rooms->answer("personal", "\x01\x00\x09")),
              HasSubstr("invalid_input"));
}

TEST(Rooms, ThereAreOnlySoManyAndAnUnusedOneCloses) {
  Device device;
  std::vector<std::shared_ptr<Seat>> seats(Rooms::kMostRooms);
  for (int n = 0; auto& seat : seats) seat = device.rooms->join("personal", fmt("Page {}", ++n));
  EXPECT_EQ(Typist(device).parting(), Parting::try_again);

  for (const auto& seat : seats) device.rooms->leave(*seat);
  EXPECT_EQ(Typist(device).parting(), std::nullopt);
  device.now += kHour;
  device.rooms->tend();
  EXPECT_FALSE(device.rooms->offer("personal").contains("Page"));
}

PROPERTY(Rooms, TwoDevicesAgreeAfterOneExchange) {
  static TwoDevices two;
  two.a.restart();
  two.b.restart();
  std::array typists = {Typist(two.a), Typist(two.b)};
  std::size_t size = typists[0].text().size();
  for (const std::uint8_t step : *rc::gen::arbitrary<std::vector<std::uint8_t>>()) {
    const std::string words = *rc::gen::element<std::string>("a", "👍", "北 ");
    typists[step % 2].type(words, step / 2);
    size += words.size();
    if (step % 5 == 0) exchange(two.a, two.b);
  }
  exchange(two.a, two.b);
  RC_ASSERT(typists[0].text() == typists[1].text());
  RC_ASSERT(typists[0].text().size() == size);
}

TEST(Rooms, ASaveOnOneDeviceKeepsWhatTheOtherTypedMeanwhileOnce) {
  for (const bool saver_dials : {true, false}) {
    TwoDevices two;
    const auto meet = [&] { saver_dials ? exchange(two.a, two.b) : exchange(two.b, two.a); };
    Typist saver(two.a);
    Typist other(two.b);
    saver.type(" and g");
    other.type("Now: ", 0);
    meet();
    saver.type("o");
    two.a.save(saver.text());
    saver.type(" home");
    other.type("Ana! ", 0);

    copy_mind(two.a, two.b);
    two.b.rooms->tend();
    meet();

    for (Typist* typist : {&saver, &other}) {
      EXPECT_EQ(typist->parting(), Parting::page_changed);
      typist->start_afresh();
      EXPECT_EQ(typist->text(), "Ana! Now: Pack 🎒 and go home");
    }
  }
}

TEST(Rooms, AChangeFromOutsideReachesBothDevicesWhetherOrNotTheyMeetInTime) {
  for (const Time delay : {Time{0}, 10 * kSecond}) {
    TwoDevices two;
    Typist here(two.a);
    Typist there(two.b);
    here.type(" and go");
    exchange(two.a, two.b);
    there.type(" home");
    exchange(two.a, two.b);

    two.a.store_page("First, pack 🎒");
    copy_mind(two.a, two.b);
    for (Device* device : {&two.a, &two.b}) {
      device->rooms->tend();
      device->now += delay;
      device->rooms->tend();
    }
    exchange(two.a, two.b);

    for (Typist* typist : {&here, &there}) {
      typist->start_afresh();
      EXPECT_EQ(typist->text(), "First, pack 🎒 and go home");
    }
  }
}

}  // namespace
}  // namespace keepstone
