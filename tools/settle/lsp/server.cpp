#include "tools/settle/lsp/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/language/load.h"
#include "specs/bundle.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/lsp/messages.h"
#include "tools/settle/lsp/names.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

constexpr double seconds_for_errors = 2;         // of one file
constexpr int milliseconds_between_looks = 500;  // at the imported files, while no message comes

// The protocol's numbers.
constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int method_not_found = -32601;
constexpr int invalid_params = -32602;
constexpr int not_initialized = -32002;
constexpr int whole_text_sync = 1;
constexpr int error_severity = 1;
// In the order of NameInfo::Kind.
constexpr std::array completion_kinds{6, 5, 21, 3, 2, 23, 9, 14, 10};
constexpr std::array symbol_kinds{13, 8, 14, 12, 6, 24, 2, 20, 7};

void send_error(const Json& id, int code, const std::string& message) {
  send_message({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void send_diagnostics(const std::string& uri, Json list) {
  send_message({{"method", "textDocument/publishDiagnostics"},
                {"params", {{"uri", uri}, {"diagnostics", std::move(list)}}}});
}

// An editor can open only files, so a bundled module gets a read-only copy in the cache.
std::string copy_of_bundled(const Source& source) {
  const std::string folder = path_in(cache_folder(), "bundled");
  std::string path = path_in(folder, source.name.substr(source.name.find(':') + 1) + ".stab");
  if (is_file(path) && read_whole(path, std::size_t{1} << 30) == source.text) return path;
  make_folders(folder);
  std::filesystem::remove(path);
  replace_file(path, source.text);
  std::filesystem::permissions(path, std::filesystem::perms::owner_read);
  return path;
}

// The comment is the user's text, so it goes in a block of its own and is not read as markup.
std::string markdown_of(const NameInfo& name) {
  std::string fence = "```";
  while ((name.code + name.help).find(fence) != std::string::npos) fence += '`';
  std::string text = fmt::format("{0}stab\n{1}\n{0}\n", fence, name.code);
  if (!name.help.empty()) text += fmt::format("{0}text\n{1}\n{0}\n", fence, name.help);
  return text;
}

// A client lists the formats that it can show, the preferred one first. Every client shows text.
bool prefers_markdown(const Json& params) {
  const Json::json_pointer formats("/capabilities/textDocument/hover/contentFormat");
  if (!params.contains(formats)) return false;
  for (const Json& format : params[formats]) {
    if (format == "markdown" || format == "plaintext") return format == "markdown";
  }
  return false;
}

// The name and the text of what an import finds on disk, or why it cannot be read.
std::string import_on_disk(const std::string& importer, const std::string& request) {
  try {
    const std::optional<Source> found = find_imports()({importer, ""}, request);
    return found ? found->name + '\n' + found->text : "";
  } catch (const Error& error) {
    return error.what();
  }
}

class Server {
 public:
  explicit Server(const Context& context) : context_(context) {}

  bool run() {
    MessageReader input;
    while (true) {
      if (input.wait(milliseconds_between_looks)) {
        const std::optional<std::string> body = input.next();
        if (!body || !receive(*body)) break;
      }
      // While the user types, only the last of the changes that wait is checked.
      if (!is_shut_down_ && !input.has_more_waiting()) check_if_changed();
      context_.poll_time();
    }
    context_.poll_time();
    return is_shut_down_;
  }

 private:
  // Returns whether to go on.
  bool receive(const std::string& body) {
    Json id;
    int code = parse_error;
    try {
      const Json json = parse_json(body, "the message");
      const Field message(json, "$");
      code = invalid_request;
      if (message.find("id")) id = json["id"];
      const std::string& method = message["method"].text();
      if (method == "exit") return false;
      const Field params = message.find("params").value_or(message);
      code = invalid_params;
      if (id.is_null()) {
        notice(method, params);
      } else {
        answer(id, method, params);
      }
    } catch (const std::runtime_error& error) {
      if (!id.is_null() || code != invalid_params) send_error(id, code, error.what());
    }
    return true;
  }

  void notice(const std::string& method, const Field& params) {
    if (!is_initialized_ || is_shut_down_ || !method.starts_with("textDocument/did")) return;
    const std::string& uri = params["textDocument"]["uri"].text();
    const auto set_text = [&](const Field& text) {
      documents_[uri] = {path_of_uri(uri), with_line_feeds(text.text())};
    };
    if (method == "textDocument/didOpen") {
      set_text(params["textDocument"]["text"]);
    } else if (method == "textDocument/didChange") {
      for (const Field& change : params["contentChanges"].items()) set_text(change["text"]);
    } else if (method == "textDocument/didClose") {
      documents_.erase(uri);
      send_diagnostics(uri, Json::array());
    }
    has_changes_ = true;
  }

  void answer(const Json& id, const std::string& method, const Field& params) {
    static const std::map<std::string, Json (Server::*)(const Field&)> handlers{
        {"initialize", &Server::initialize},
        {"shutdown", &Server::shut_down},
        {"textDocument/hover", &Server::hover},
        {"textDocument/definition", &Server::definition},
        {"textDocument/completion", &Server::completion},
        {"textDocument/documentSymbol", &Server::symbols}};
    const auto handler = handlers.find(method);
    if (!is_initialized_ && method != "initialize")
      return send_error(id, not_initialized, "the first request must be 'initialize'");
    if (is_shut_down_) return send_error(id, invalid_request, "the server is shut down");
    if (is_initialized_ && method == "initialize")
      return send_error(id, invalid_request, "the server is initialized already");
    if (handler == handlers.end())
      return send_error(id, method_not_found, "settle does not answer " + method);
    send_message({{"id", id}, {"result", (this->*handler->second)(params)}});
  }

  Json initialize(const Field& params) {
    shows_markdown_ = prefers_markdown(params.json());
    is_initialized_ = true;
    return {
        {"capabilities",
         {{"textDocumentSync", {{"openClose", true}, {"change", whole_text_sync}, {"save", true}}},
          {"hoverProvider", true},
          {"definitionProvider", true},
          {"documentSymbolProvider", true},
          {"completionProvider", {{"triggerCharacters", Json::array({"."})}}}}},
        {"serverInfo", {{"name", "settle"}, {"version", program_version()}}}};
  }

  Json shut_down(const Field& /*params*/) {
    check_if_changed();
    is_shut_down_ = true;
    return nullptr;
  }

  const Source& document(const Field& params) const {
    const Field uri = params["textDocument"]["uri"];
    const auto found = documents_.find(uri.text());
    if (found == documents_.end()) uri.refuse("is not open");
    return found->second;
  }

  // An import that is open in the editor has the text that it has there.
  FindSource imports() const {
    return [this, on_disk = find_imports()](const Source& importer, const std::string& request) {
      std::optional<Source> found = on_disk(importer, request);
      for (const auto& [uri, open] : documents_) {
        if (found && is_same_file(found->name, open.name)) found->text = open.text;
      }
      return found;
    };
  }

  Json location_of(const Span& span) const {
    const Source& source = *span.source;
    std::string uri = uri_of_path(is_bundled(source) ? copy_of_bundled(source) : source.name);
    for (const auto& [open_uri, open] : documents_) {
      if (open.name == source.name) uri = open_uri;
    }
    return {{"uri", uri}, {"range", RangeFinder(source.text).range(span)}};
  }

  std::optional<NameInfo> name_at(const Field& params) const {
    const Source& source = document(params);
    return NameIndex(source, imports()).name_at(offset_of(source.text, params["position"]));
  }

  Json hover(const Field& params) {
    const std::optional<NameInfo> name = name_at(params);
    if (!name) return nullptr;
    if (shows_markdown_)
      return {{"contents", {{"kind", "markdown"}, {"value", markdown_of(*name)}}}};
    const std::string text = name->help.empty() ? name->code : name->code + "\n\n" + name->help;
    return {{"contents", {{"kind", "plaintext"}, {"value", text}}}};
  }

  Json definition(const Field& params) {
    const std::optional<NameInfo> name = name_at(params);
    return name && name->place.source ? location_of(name->place) : Json();
  }

  Json completion(const Field& params) {
    const Source& source = document(params);
    const NameIndex index(source, imports());
    Json items = Json::array();
    for (const NameInfo& name : index.completions_at(offset_of(source.text, params["position"]))) {
      items.push_back({{"label", name.name},
                       {"kind", completion_kinds.at(static_cast<std::size_t>(name.kind))},
                       {"detail", name.code.substr(0, name.code.find_first_of("\r\n"))},
                       {"documentation", name.help}});
    }
    return items;
  }

  Json symbols(const Field& params) {
    const Source& source = document(params);
    const std::string& uri = params["textDocument"]["uri"].text();
    RangeFinder ranges(source.text);
    Json items = Json::array();
    for (const NameInfo& name : NameIndex(source, imports()).own_declarations()) {
      items.push_back({{"name", name.name},
                       {"kind", symbol_kinds.at(static_cast<std::size_t>(name.kind))},
                       {"location", {{"uri", uri}, {"range", ranges.range(name.place)}}}});
    }
    return items;
  }

  // An error in an imported file is shown at the import, with its place in words.
  Json diagnostic_of(const Error& error, const Source& source) const {
    std::string message = error.what();
    Span span = error.span;
    if (span.source && span.source->name != source.name) {
      message = fmt::format("{}:{}: {}", span.source->name, line_number(span), message);
      span = NameIndex(source, imports()).import_of(span.source->name);
    }
    return {{"range", RangeFinder(source.text).range(span)},
            {"severity", error_severity},
            {"source", "settle"},
            {"message", error.hint.empty() ? message : message + '\n' + error.hint}};
  }

  // Many editors do not tell a server about files that are not open, so it looks for itself.
  void check_if_changed() {
    const auto has_changed = [](const auto& import) {
      return import_on_disk(import.first.first, import.first.second) != import.second;
    };
    if (has_changes_ || std::ranges::any_of(checked_imports_, has_changed)) check_documents();
  }

  FindSource watched_imports() {
    return [this, find = imports()](const Source& importer, const std::string& request) {
      const auto [import, is_new] = checked_imports_.try_emplace({importer.name, request});
      if (is_new) import->second = import_on_disk(importer.name, request);
      return find(importer, request);
    };
  }

  // A change to one file may matter to any other that imports it.
  void check_documents() {
    has_changes_ = false;
    checked_imports_.clear();
    for (const auto& [uri, source] : documents_) {
      const Context limited(context_, {.seconds = seconds_for_errors});
      const Context::Scope scope(limited);
      Json list = Json::array();
      try {
        for (const Error& error : find_errors(source, watched_imports()).errors)
          list.push_back(diagnostic_of(error, source));
      } catch (const Unfinished& stop) {
        list.push_back(diagnostic_of(Error(fmt::format("not checked: {}", stop.what())), source));
      }
      send_diagnostics(uri, std::move(list));
    }
  }

  const Context& context_;
  std::map<std::string, Source> documents_;  // those that are open, by URI
  // For an importer and its request, what import_on_disk gave at the last check.
  std::map<std::pair<std::string, std::string>, std::string> checked_imports_;
  bool shows_markdown_ = false;
  bool is_initialized_ = false;
  bool is_shut_down_ = false;
  bool has_changes_ = false;
};

}  // namespace

bool serve_editor(const Context& context) { return Server(context).run(); }

}  // namespace settle
