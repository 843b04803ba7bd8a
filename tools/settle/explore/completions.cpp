#include "tools/settle/explore/completions.h"

#include <algorithm>
#include <filesystem>

#include "checker/job/misuse.h"
#include "core/language/linker/built_ins.h"
#include "tools/settle/explore/worst_case.h"

namespace settle {
namespace {

using Words = std::vector<std::string>;

template <class Items>
void add_names_of(const Items& items, Words& names) {
  for (const auto& item : items) names.emplace_back(item.name);
}

Words variable_names(const Protocol& protocol, bool global) {
  Words names;
  for (const Variable& variable : protocol.variables) {
    if (variable.global == global) names.push_back(variable.name);
  }
  return names;
}

Words value_names(const Protocol& protocol) {
  Words names = variable_names(protocol, true);
  add_names_of(protocol.definitions, names);
  add_names_of(protocol.parameters, names);
  add_names_of(built_ins(), names);
  for (const Enum& each : protocol.enums)
    names.insert(names.end(), each.constants.begin(), each.constants.end());
  names.insert(names.end(), {"forall", "exists", "count", "sum", "implies"});
  return names;
}

// `before` ends where the word to complete begins. After "2:" come the actions enabled at 2.
Words mover_names(const Session& session, std::string_view before) {
  const Instance& instance = session.job().instance;
  Words names;
  for (const Move& move : session.here().enabled) {
    const std::string& process = instance.network().name(move.process);
    const std::string_view mover = before.substr(before.find_last_of(" ,;") + 1);
    if (mover.empty()) names.push_back(process);
    if (mover == process + ":") names.push_back(instance.protocol().actions[move.action].name);
    if (mover.ends_with('(')) return variable_names(*instance.declared(), false);
  }
  return names;
}

Words file_names(std::string_view typed) {
  const std::string folder(typed.substr(0, typed.rfind('/') + 1));
  Words names;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored))
    names.push_back(folder + entry.path().filename().string() +
                    (entry.is_directory(ignored) ? "/" : ""));
  return names;
}

Words operand_names(const Session& session, const Session::Verb& verb, std::string_view before,
                    std::string_view typed) {
  using enum Session::Verb::Operand;
  const Protocol& protocol = *session.job().protocol;
  const Words& processes = session.job().instance.network().plan().names;
  Words names;
  switch (verb.operand) {
    case movers:
      return mover_names(session, before);
    case measure:
      return worst_case_names(protocol);
    case file:
      return file_names(typed);
    case watched:
      for (const TypedExpression& each : session.watched()) names.push_back(each.text);
      return names;
    case cell:
      if (before.find('=') != std::string_view::npos) return value_names(protocol);
      add_names_of(protocol.variables, names);
      for (const std::string& process : before.ends_with('.') ? Words() : processes)
        names.push_back(process + ".");
      return names;
    case expression:
      if (before.ends_with('.')) return variable_names(protocol, false);
      if (verb.name == "why" && before.ends_with(':')) {
        add_names_of(protocol.actions, names);
        return names;
      }
      return value_names(protocol);
    default:
      return names;
  }
}

}  // namespace

Completions completions_for(const Session& session, std::string_view before_cursor) {
  using enum Session::Verb::Operand;
  std::string_view line = before_cursor;
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  const std::size_t blank = line.find(' ');
  std::string_view typed = line;
  Words names;
  if (blank == std::string_view::npos) {
    for (const Session::Verb& verb : Session::verbs()) names.push_back(verb.name + " ");
  } else {
    try {
      const Session::Verb& verb = Session::find_verb(line.substr(0, blank));
      const bool is_one_piece = verb.operand == file || verb.operand == watched;
      const char* separators = verb.operand == expression ? " .,:;([{=<>+-*/" : " .,:;(=";
      typed = line.substr((is_one_piece ? blank : line.find_last_of(separators)) + 1);
      names = operand_names(session, verb, line.substr(0, line.size() - typed.size()), typed);
    } catch (const Misuse&) {
      return {};
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(typed); });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return {typed.size(), std::move(names)};
}

}  // namespace settle
