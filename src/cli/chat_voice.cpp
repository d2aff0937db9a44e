#include "cli/chat_voice.h"

#include <cctype>

#include "api/speech.h"
#include "base/text.h"
#include "cli/chat_offer.h"
#include "cli/render.h"
#include "cli/render_parts.h"
#include "senses/voice_listener.h"

namespace keepstone {
namespace {

constexpr std::chrono::milliseconds kVoiceGlance(200);

/// Folded, without punctuation, and with a space on each side of each word.
std::string bare_spoken_words(std::string_view text) {
  std::string words = fold_case(text);
  std::ranges::replace_if(words, [](unsigned char c) { return std::ispunct(c) != 0; }, ' ');
  return fmt(" {} ", collapse_space(words));
}

class VoiceChat {
 public:
  VoiceChat(const CommandLine& line, Home& home, const Terminal& out, const Terminal& err)
      : line_(line),
        home_(home),
        console_(line, home, out, err),
        takes_turns_(line.input.value("take_turns", false)) {}

  Result<bool> run() {
    const Result<void> ran = prepare().and_then([&] { return converse(); });
    listener_.reset();
    console_.settle();
    return ran.transform([&] { return console_.is_attended() || !has_failed_; });
  }

 private:
  Result<void> prepare() {
    for (const char* other : {"text", "audio", "audio_out"}) {
      if (line_.input.contains(other))
        return fail(Errc::usage, "--voice goes without a text, --audio and --audio-out.");
    }
    const Json shown = TRY(console_.call("assistant", {{"action", "show"}}));
    mind_ = text_at(TRY(console_.call("consent", Json::object())), "mind");
    TRY(check_consent());
    whisper_ = TRY(chosen_whisper(home_, "en"));
    piper_ = TRY(chosen_piper(home_));
    player_ = TRY(find_player(piper_.rate));
    const SoundCommand recorder = TRY(find_recorder());
    const std::string model = TRY(settle_on_a_model(console_));
    listener_ = TRY(VoiceListener::start(recorder, ChatConsole::stop()));
    console_.say(
        fmt("{} is an AI, speaking through {}.", text_at(shown["identity"], "name"), model),
        Tone::strong);
    console_.say("The microphone is on. Ctrl-C stops an answer, or else leaves.", Tone::faint);
    return {};
  }

  Result<void> check_consent() {
    Session session(home_, mind_, Lane::reading);
    Task quiet;
    return require_speech_consent(session, kMicrophoneSensor, quiet);
  }

  Result<void> converse() {
    std::string heard;
    while (!ChatConsole::stop()) {
      if (!narration_)
        narration_ = std::make_unique<Narration>(TRY(Narration::start(piper_, player_)));
      listener_->set_deaf(false);
      const std::vector<Audio> utterances = listener_->take(kVoiceGlance);
      TRY(check_consent());
      if (utterances.empty() && heard.empty()) {
        if (TRY(listener_->has_ended())) return {};
        console_.settle();
        continue;
      }
      const Result<std::string> words =
          whisper_.transcribe(utterances, Task{.cancel = &ChatConsole::stop()});
      if (!words && !ChatConsole::stop()) return std::unexpected(words.error());
      heard = words ? collapse_space(fmt("{} {}", heard, *words)) : "";
      // Whoever goes on after a pause has not finished their turn.
      if (listener_->interruption() && !ChatConsole::stop()) continue;
      take_spoken_turn(std::exchange(heard, {}));
      if (!ChatConsole::go_on()) return {};
    }
    return {};
  }

  void take_spoken_turn(const std::string& heard) {
    const std::string cut_short = std::exchange(cut_short_, {});
    if (heard.empty() || ChatConsole::stop()) return;
    const std::string words = bare_spoken_words(heard);
    if (!cut_short.empty() && (words == " stop " || words == " be quiet ")) return;
    // What it says can quote anything that was imported, and must not come back as a request.
    if (cut_short.contains(words)) {
      takes_turns_ = true;
      console_.say(
          "The microphone hears the loudspeaker, so now only Ctrl-C interrupts. Use "
          "headphones, or start with --take-turns.",
          Tone::warning);
      return;
    }
    const Result<void> answered = answer(heard);
    narration_.reset();
    console_.settle();
    if (answered || answered.error().code == Errc::interrupted) return;
    has_failed_ = true;
    if (line_.json) {
      console_.out().write(to_line(to_json(answered.error())) + "\n");
    } else {
      console_.complain(answered.error());
    }
  }

  Result<void> answer(const std::string& heard) {
    const Terminal& out = console_.out();
    listener_->set_deaf(takes_turns_);
    if (!line_.json) out.write("\n" + paragraph("You: " + heard, out, Tone::faint));
    const std::atomic<bool>& stop = listener_->interruption();
    const Json input = {{"text", heard}, {"think", line_.input.value("think", false)}};
    Json reply =
        TRY(console_.call("chat", input, !line_.json,
                          {&stop, [&](std::string_view piece) { narration_->add(piece); }}));
    for (const Json& reminder : reply["reminders"])
      narration_->add(fmt("\nReminder: {}", text_at(reminder, "text")));
    reply["heard"] = heard;
    if (!line_.json) {
      reply["text"] = reply["heard"] = "";
      out.write(render("chat", reply, out));
    }
    const Result<void> said = narration_->finish(stop);
    const bool was_cut_short = stop;
    if (was_cut_short && !ChatConsole::stop()) cut_short_ = bare_spoken_words(narration_->said());
    reply["interrupted"] = was_cut_short;
    if (line_.json) out.write(to_line(reply) + "\n");
    return said;
  }

  const CommandLine& line_;
  Home& home_;
  ChatConsole console_;
  bool takes_turns_;
  bool has_failed_ = false;
  std::string mind_;
  Whisper whisper_;
  Piper piper_;
  SoundCommand player_;
  std::unique_ptr<VoiceListener> listener_;
  std::unique_ptr<Narration> narration_;
  /// The last answer, if a voice interrupted it.
  std::string cut_short_;
};

}  // namespace

Result<bool> run_voice_chat(const CommandLine& line, Home& home, const Terminal& out,
                            const Terminal& err) {
  return VoiceChat(line, home, out, err).run();
}

std::string render_voice(const Json& reply, const Terminal& out) {
  std::string text = row("Listens", text_at(reply, "model"), out) +
                     row("Speaks", text_at(reply, "voice"), out) + "\n";
  for (const Json& offer : reply["offers"]) {
    text += paragraph(
        fmt("{}: {}. {}", text_at(offer, "name"), text_at(offer, "about"),
            offer["is_here"] == true ? "Downloaded"
                                     : format_size(number_at(offer, "bytes")) + " to download"),
        out);
  }
  return text + "\n" +
         (reply["missing"].empty()
              ? paragraph("Ready for `keepstone chat --voice`.", out, Tone::good)
              : bullets(reply["missing"], out));
}

}  // namespace keepstone
