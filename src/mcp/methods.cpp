#include "mcp/methods.h"

#include <charconv>

#include "api/schema.h"
#include "base/text.h"
#include "mcp/compact.h"

namespace keepstone {
namespace {

using enum Json::value_t;

constexpr std::string_view kWikiUri = "keepstone://wiki/";
constexpr std::string_view kMarkdown = "text/markdown";

struct Argument {
  std::string_view name;
  bool is_required = false;
  /// Lower than the operation's own where a client would cut the result short.
  std::int64_t most = INT32_MAX;
};

/// A view of the operation of the same name.
struct Tool {
  std::string_view name;
  std::string_view description;
  std::vector<Argument> arguments;
  std::vector<Output> outputs;
  Result<Json> (*compact)(const Json& reply, const Json& arguments);
};

const std::vector<Tool>& tools() {
  static const std::vector<Tool> all{
      {"recall",
       "Search the user's long-term memory in plain words. Gives excerpts. Times are like "
       "2026-03-04 or last week.",
       {{"query", true}, {"k", false, 100}, {"since"}, {"until"}},
       {{"results", array}},
       compact_recall},
      {"remember",
       "Save a lasting fact as one sentence, or with trigger, steps. at: true since. from: source "
       "ids. supersedes: ids it corrects. here: this project only.",
       {{"text", true},
        {"at"},
        {"from"},
        {"supersedes"},
        {"importance"},
        {"source"},
        {"here"},
        {"trigger"}},
       {{"id", string}, {"outcome", string}},
       compact_remember},
      {"show",
       "Read one memory in full. around: turns on each side. offset: the last next_offset.",
       {{"id", true}, {"around", false, 20}, {"offset"}},
       {{"text", string}},
       compact_show},
      {"context",
       "Get what memory holds for a task, within a budget of tokens.",
       {{"query", true}, {"budget", false, 20'000}},
       {{"text", string}},
       compact_context},
      {"wiki",
       "Read a wiki page, or list them if no name is given.",
       {{"name"}},
       {{"pages", array}, {"markdown", string}},
       compact_wiki},
      {"forget",
       "Erase for good facts that you saved, when the user asks.",
       {{"ids", true}},
       {{"erased", array}},
       compact_forget}};
  return all;
}

const Operation& operation_named(std::string_view name) {
  const Operation* operation = find_operation(name);
  invariant(operation != nullptr);
  return *operation;
}

/// Spelled in errors as an agent writes them.
std::vector<Parameter> parameters_of(const Tool& tool) {
  const std::vector<Parameter>& known = operation_named(tool.name).parameters;
  std::vector<Parameter> parameters;
  for (const Argument& argument : tool.arguments) {
    const auto found = std::ranges::find(known, argument.name, &Parameter::name);
    invariant(found != known.end() || argument.name == "offset");
    Parameter parameter =
        found != known.end() ? *found : Parameter{argument.name, Parameter::Type::integer};
    parameter.is_required = argument.is_required;
    parameter.most = std::min(parameter.most, argument.most);
    parameters.push_back(parameter);
  }
  parameters.push_back({"mind"});
  for (Parameter& parameter : parameters) {
    parameter.placeholder = parameter.name;
    if (parameter.place == Parameter::Place::option) parameter.place = Parameter::Place::argument;
  }
  return parameters;
}

Json describe(const Tool& tool) {
  Json input{{"type", "object"}};
  for (const Parameter& parameter : parameters_of(tool)) {
    Json schema = schema_of(parameter);
    if (parameter.least == 0) schema.erase("minimum");
    if (parameter.most == INT32_MAX) schema.erase("maximum");
    input["properties"][parameter.name] = std::move(schema);
  }
  if (tool.arguments.front().is_required) input["required"].push_back(tool.arguments.front().name);
  Json output{{"type", "object"}};
  for (const Output& key : tool.outputs)
    output["properties"][key.name]["type"] = schema_type(key.type);
  // Only the hints that differ from the protocol's defaults, and whether a write destroys.
  Json hints = operation_named(tool.name).permission == Permission::read
                   ? Json{{"readOnlyHint", true}}
                   : Json{{"destructiveHint", tool.name == "forget"}};
  hints["openWorldHint"] = false;
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", std::move(input)},
          {"outputSchema", std::move(output)},
          {"annotations", std::move(hints)}};
}

Result<Json> invoke_for(const McpClient& client, std::string_view name, const Json& input,
                        Task& task) {
  task.cancel = &client.cancel;
  TRY(task.keep_going());
  const Caller caller = TRY(client.identify());
  return invoke(operation_named(name), input, caller, client.home, task);
}

Result<Json> run(const Tool& tool, Json arguments, const McpClient& client, Task& task) {
  if (arguments.is_null()) arguments = Json::object();
  const Request request = TRY(Request::check(arguments, parameters_of(tool)));
  Json input = arguments;
  input.erase("offset");
  arguments["offset"] = request.integer("offset").value_or(0);
  if (tool.name == "forget") input["yes"] = true;
  if (tool.name == "wiki") input["action"] = request.has("name") ? "show" : "list";
  const Json reply = TRY(invoke_for(client, tool.name, input, task));
  Json compact = TRY(tool.compact(reply, arguments));
  if (const Json& notices = value_at(reply, "notices"); !notices.empty() && tool.name != "context")
    compact["notices"] = notices;
  return compact;
}

Json as_content(std::string_view text) {
  return Json::array({Json{{"type", "text"}, {"text", text}}});
}

std::string uri_of(std::string_view page) {
  constexpr std::string_view kPlain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
  std::string uri(kWikiUri);
  for (const char c : page)
    uri += kPlain.contains(c) ? std::string(1, c) : fmt("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

/// Empty if it names none.
std::string page_of(std::string_view uri) {
  if (!uri.starts_with(kWikiUri)) return {};
  const std::string page = percent_decoded(uri.substr(kWikiUri.size())).value_or("");
  return page == well_formed(page) ? page : "";
}

}  // namespace

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      if (at + 2 >= text.size()) return std::nullopt;
      const char* end = &text[at + 2] + 1;
      if (std::from_chars(&text[at + 1], end, byte, 16).ptr != end) return std::nullopt;
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

Json list_tools() {
  Json list = Json::array();
  for (const Tool& tool : tools()) list.push_back(describe(tool));
  return {{"tools", std::move(list)}};
}

std::optional<Json> call_tool(std::string_view name, const Json& arguments,
                              const McpClient& client) {
  const auto tool = std::ranges::find(tools(), name, &Tool::name);
  if (tool == tools().end()) return std::nullopt;
  Task task;
  const Result<Json> result = run(*tool, arguments, client, task);
  if (!result) {
    std::string text = fmt("{}: {}", name_of(result.error().code), result.error().message);
    for (const std::string& notice : task.notices) text += fmt("\nNotice: {}", notice);
    return Json{{"content", as_content(text)}, {"isError", true}};
  }
  // A client shows its model one or the other, so each says everything.
  return Json{{"content", as_content(name == "context" ? result->at("text").get<std::string>()
                                                       : to_line(*result))},
              {"structuredContent", *result}};
}

Json list_resource_templates() {
  const Json page{{"uriTemplate", fmt("{}{{name}}", kWikiUri)},
                  {"name", "wiki"},
                  {"description", "A page of the user's wiki"},
                  {"mimeType", kMarkdown}};
  return {{"resourceTemplates", Json::array({page})}};
}

Result<Json> list_resources(const McpClient& client) {
  Task task;
  const Json reply = TRY(invoke_for(client, "wiki", {{"action", "list"}}, task));
  Json list = Json::array();
  for (const Json& page : value_at(reply, "pages")) {
    const std::string_view name = text_at(page, "name");
    list.push_back({{"uri", uri_of(name)}, {"name", name}, {"mimeType", kMarkdown}});
  }
  return Json{{"resources", std::move(list)}};
}

Result<Json> read_resource(std::string_view uri, const McpClient& client) {
  const std::string name = page_of(uri);
  if (name.empty()) return fail(Errc::not_found, "That is not the address of a wiki page.");
  Task task;
  const Json reply = TRY(invoke_for(client, "wiki", {{"action", "show"}, {"name", name}}, task));
  std::string text;
  for (const std::string& notice : task.notices) text += fmt("Notice: {}\n\n", notice);
  text += text_at(reply, "markdown");
  const Json page{{"uri", uri}, {"mimeType", kMarkdown}, {"text", text}};
  return Json{{"contents", Json::array({page})}};
}

}  // namespace keepstone
