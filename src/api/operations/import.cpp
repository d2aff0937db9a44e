#include "api/auto_import.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/speech.h"
#include "api/table.h"
#include "senses/utterances.h"

namespace keepstone {
namespace {

constexpr Parameter kReadmit{"readmit", Type::flag, "", "Let in again what you had forgotten"};
constexpr Parameter kDateOrder{.name = "date_order",
                               .placeholder = "ORDER",
                               .about = "How to read dates like 01/02/2026",
                               .choices = kDateOrders};
constexpr Parameter kEncoding{"encoding", Type::text, "NAME",
                              "For text that is not Unicode or Windows-1252"};

Result<void> confirm_readmission(const Request& request) {
  if (!request.flag("readmit") || request.flag("dry_run") || request.flag("yes")) return {};
  return fail(Errc::needs_confirmation,
              "--readmit brings back what you had forgotten. Add --yes to do it, or --dry-run to "
              "count it.");
}

/// What is missing is reported only once there is a recording, unless --audio asks for them.
Result<Transcriber> transcriber_for(Call& call) {
  constexpr std::int64_t kLongestRecording = 7200;
  if (!call.caller.is_owner()) return Transcriber{};
  const auto find = [&call]() -> Result<Whisper> {
    TRY(require_speech_consent(call.session, kAudioFileSensor, call.task));
    return chosen_whisper(call.home, "auto");
  };
  const auto speech_in = [](std::string_view sound) -> Result<std::vector<Audio>> {
    const Result<Audio> audio = decode_audio(sound, kLongestRecording);
    // One long file among many must not stop the import, as `too_large` would.
    if (!audio) return fail(Errc::invalid_input, "{}", audio.error().message);
    return utterances_in(*audio);
  };
  const bool takes_unnamed = call.request.flag("audio");
  if (takes_unnamed) TRY(find());
  const Result<Whisper> whisper = chosen_whisper(call.home, "auto");
  return Transcriber{takes_unnamed, whisper ? whisper->name : "",
                     [=](std::string_view sound) -> Result<void> {
                       TRY(find());
                       if (!TRY(speech_in(sound)).empty()) return {};
                       return fail(Errc::invalid_input,
                                   "no speech was heard in it. Check that it is the right file.");
                     },
                     [=, &call](std::string_view sound) -> Result<std::string> {
                       if (!whisper) return std::unexpected(whisper.error());
                       return whisper->transcribe(TRY(speech_in(sound)), call.task);
                     }};
}

Result<Json> import_paths(Call& call, const ImportRequest& wanted) {
  Session& session = call.session;
  // A damaged mind should be refused before a long reading, but bad input must not create one.
  if (Mind::exists(session.files())) TRY(session.existing_mind(call.task));
  std::vector<Source> sources;
  for (const std::string& path : call.request.texts("paths")) {
    sources.push_back(TRY(is_web_address(path) ? Source::fetch(path, call.home.network(),
                                                               call.home.effects().now(), call.task)
                                               : Source::open(path, call.task)));
  }
  const Transcriber transcriber = TRY(transcriber_for(call));
  const Import prepared =
      TRY(Import::prepare(std::move(sources), wanted.reading, call.task, transcriber));

  ImportTotals totals;
  TRY(store_import(call, prepared, session.files().name, wanted.filing, totals));
  return totals.reply(call);
}

Result<Json> run_import(Call& call) {
  const Request& request = call.request;
  const bool is_auto = request.flag("auto");
  if (is_auto == request.has("paths"))
    return fail(Errc::usage, "Give a PATH, a URL or --auto, and not both.");
  if (!is_auto && (request.has("assign") || request.has("skip")))
    return fail(Errc::usage, "--assign and --skip go with --auto.");
  const ImportRequest wanted = TRY(ImportRequest::from(call));
  TRY(confirm_readmission(request));
  return is_auto ? import_agent_histories(call, wanted) : import_paths(call, wanted);
}

Result<std::shared_ptr<File>> uploaded_file(const Call& call) {
  const Request& request = call.request;
  if (call.sent_file && (request.has("text") || request.has("base64")))
    return fail(Errc::usage, "The body is the file. Leave out text and base64.");
  if (call.sent_file) return call.sent_file;
  if (request.has("text") == request.has("base64"))
    return fail(Errc::usage, "Give the file as text or as base64, and not both.");
  const auto bytes =
      request.has("text") ? request.text("text") : from_base64(request.text("base64"));
  if (!bytes)
    return fail(Errc::invalid_input,
                "That is not base64. Send it with padding, and without line breaks.");
  auto file = std::make_shared<File>(TRY(File::temporary()));
  TRY(file->write(*bytes));
  return file;
}

Result<Json> upload(Call& call) {
  const Request& request = call.request;
  // The counts say whether a text was known, whatever its class.
  if (!call.scope.allows(Privacy::private_))
    return fail(Errc::forbidden, "Only a caller that may read private items may upload.");
  if (request.flag("readmit") && !call.caller.is_owner())
    return fail(Errc::forbidden, "Only the owner may bring back what was forgotten.");
  std::shared_ptr<File> file = TRY(uploaded_file(call));
  TRY(confirm_readmission(request));
  const ImportRequest wanted = TRY(ImportRequest::from(call));
  const auto modified = TRY(request.time("modified", call.home.effects().now()));
  std::vector<Source> sources = {
      Source::of_upload(request.text("name"), std::move(file), call.caller.grant.name,
                        modified ? std::optional(modified->first) : std::nullopt)};
  const Transcriber transcriber = TRY(transcriber_for(call));
  const Import prepared =
      TRY(Import::prepare(std::move(sources), wanted.reading, call.task, transcriber));
  ImportTotals totals;
  TRY(store_import(call, prepared, call.session.files().name, wanted.filing, totals));
  return totals.reply(call);
}

std::vector<Output> outputs_of_import() {
  return {{"added", kNumber},          {"updated", kNumber}, {"readmitted", kNumber},
          {"unchanged", kNumber},      {"skipped", kNumber}, {"held_back", kNumber},
          {"files_left_out", kNumber}, {"masked", kNumber},  {"flagged", kNumber},
          {"embedded", kNumber},       {"sources", kObject}, {"dry_run", kBoolean},
          {"warnings", kArray}};
}

}  // namespace

Operation upload_operation() {
  return {.name = "upload",
          .summary = "Import a file that is sent rather than named",
          .details = "For callers over HTTP. It reads whatever `import` reads.",
          .examples = {{"upload note.md --text \"The roof was mended in May.\"", ""}},
          .parameters = {{"name", Type::text, "NAME", "The file's name", Place::argument, true},
                         {"text", Type::text, "TEXT", "Its content"},
                         {"base64", Type::text, "BYTES", "Its content, if that is not text"},
                         {"modified", Type::text, "TIME",
                          "When it was last changed, which dates a note"},
                         {"project", Type::text, "NAME", "File it under this project"},
                         kPrivacy,
                         kDryRun,
                         kNoEmbed,
                         kReadmit,
                         kYes,
                         kDateOrder,
                         kEncoding},
          .outputs = outputs_of_import(),
          .permission = Permission::admin,
          .target = Target::filing,
          .handler = upload};
}

Operation import_operation() {
  return {.name = "import",
          .summary = "Take in exports, agent logs, notes and pages",
          .details =
              "Reads the exports of ChatGPT, Claude, Gemini and Perplexity; the logs of Claude "
              "Code, Codex and Hermes; the MCP memory server's file; Markdown and Obsidian vaults, "
              "text, PDF and HTML; speech as WAV, FLAC, Ogg, Opus or MP3; and messages as JSON, "
              "JSON Lines or CSV with a text field. Folders and archives are searched. Importing "
              "again adds only what is new. Text can be found by keyword at once; embedding "
              "follows, and can be stopped with Ctrl-C and resumed.",
          .examples = {{"import ~/Downloads/chatgpt-export.zip", "The zip as ChatGPT sends it"},
                       {"import --auto",
                        "Find the coding agents' histories, and choose a mind for each project"},
                       {"import ~/Notes --project garden --dry-run", "See what a vault would add"}},
          .parameters =
              {{"paths", Type::texts, "PATH",
                "A file, archive, folder or URL, or - for standard input", Place::argument},
               {"auto", Type::flag, "", "Find the histories of Claude Code, Codex and Hermes"},
               {"assign", Type::texts, "PROJECT=MIND",
                "With --auto: import this project there, from now on"},
               {"skip", Type::texts, "PROJECT", "With --auto: leave this project out, from now on"},
               kDryRun,
               kPersonal,
               kNoEmbed,
               {"project", Type::text, "NAME", "File it under this project"},
               kPrivacy,
               {"attachments", Type::flag, "",
                "Also keep the images and files that messages and notes hold"},
               {"audio", Type::flag, "", "Also transcribe the audio in folders and archives"},
               kKeepSecrets,
               kReadmit,
               {"yes", Type::flag, "", "Do not ask; with --auto, new projects go to this mind"},
               kDateOrder,
               kEncoding,
               {"include_unremembered", Type::flag, "",
                "Also take chats that ChatGPT was told not to remember"}},
          .outputs = outputs_of_import(),
          .permission = Permission::owner,
          .target = Target::filing,
          .is_local_only = true,
          .handler = run_import};
}

}  // namespace keepstone
