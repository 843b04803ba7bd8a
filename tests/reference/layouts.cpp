#include "tests/reference/layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include "core/base/hash.h"

namespace settle::reference {
namespace {

struct ActionText {
  explicit ActionText(const std::string& line) {
    const std::size_t colon = line.find(": ");
    const std::size_t arrow = line.find(" -> ");
    const std::size_t blank = line.rfind(' ', colon);
    head = line.substr(0, colon);
    name = line.substr(blank + 1, colon - blank - 1);
    guard = line.substr(colon + 2, arrow - colon - 2);
    body = line.substr(arrow + 4);
    if (const std::size_t bracket = head.find('('); bracket != std::string::npos) {
      priority = std::stoi(head.substr(bracket + 1));
    }
  }

  int layer() const { return (name.back() - '0') % 2; }

  std::string head;  // up to the colon
  std::string name;
  std::string guard;
  std::string body;
  int priority = 0;
};

using LayerText = std::vector<ActionText>;

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool starts_with_any(const std::string& line, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) { return line.starts_with(word); });
}

bool is_layered(const std::string& line) {
  return line.starts_with("action") && !line.starts_with("action Out");
}

std::string with_signs(std::string text) {
  constexpr std::pair<const char*, const char*> signs[] = {
      {" not in ", " ∉ "}, {" in ", " ∈ "},     {"forall ", "∀"}, {"exists ", "∃"},
      {" and ", " ∧ "},    {" or ", " ∨ "},     {"not ", "¬"},    {" implies ", " ⇒ "},
      {" != ", " ≠ "},     {" <= ", " ≤ "},     {" >= ", " ≥ "},  {" -> ", " → "},
      {" := ", " ← "},     {"== none", "== ⊥"}, {"== {}", "== ∅"}};
  for (const auto& [word, sign] : signs) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
      text.replace(at, std::string_view(word).size(), sign);
    }
  }
  return text;
}

// Whether some action of the layer has a true guard, among those before `priority`.
std::string some_guard(const LayerText& layer, int priority = 100) {
  std::string text = "(false";
  for (const ActionText& action : layer) {
    if (action.priority < priority) text += " or (" + action.guard + ")";
  }
  return text + ")";
}

std::string is_enabled(const ActionText& action, const LayerText& layer) {
  return fmt::format("not {} and ({})", some_guard(layer, action.priority), action.guard);
}

std::string fair_text(const std::array<LayerText, 2>& layers) {
  std::string text = "var b: 1..2\n";
  for (const int side : {0, 1}) {
    const LayerText& own = layers[side];
    for (const ActionText& action : own) {
      text += fmt::format("action {}: p.b == {} and {} -> p.b := 3 - p.b; {}\n", action.name,
                          side + 1, is_enabled(action, own), action.body);
    }
    text += fmt::format("action Yield{0}: p.b == {0} and not {1} and {2} -> p.b := 3 - p.b\n",
                        side + 1, some_guard(own), some_guard(layers[1 - side]));
  }
  return text;
}

// The actions of the second layer, where the first has none enabled.
std::string second_alone(const LayerText& first, const LayerText& second) {
  std::string text;
  for (const ActionText& action : second) {
    text += fmt::format("action {}: not {} and {} -> {}\n", action.name, some_guard(first),
                        is_enabled(action, second), action.body);
  }
  return text;
}

std::string hierarchical_text(const LayerText& first, const LayerText& second) {
  return second_alone({}, first) + second_alone(first, second);
}

// Has `enabled(q, A)` and `moved(q, A)` speak of the actions `parts` in place of A.
std::string asking_after(std::string text, const std::string& name,
                         const std::vector<std::string>& parts) {
  const std::string tail = ", " + name + ")";
  for (std::size_t end = 0; (end = text.find(tail)) != std::string::npos;) {
    std::size_t open = end;
    for (int depth = 1; depth > 0;) {
      --open;
      depth += text[open] == ')' ? 1 : text[open] == '(' ? -1 : 0;
    }
    text.replace(end, tail.size(), ")").insert(open, "_" + name);
  }
  for (const char* question : {"enabled", "moved"}) {
    text += fmt::format("def {}_{}(q) = false", question, name);
    for (const std::string& part : parts) text += fmt::format(" or {}(q,{})", question, part);
    text += '\n';
  }
  return text;
}

std::string crossover_text(std::string rest, const LayerText& weak, const LayerText& strong) {
  std::map<std::string, std::vector<std::string>> parts;
  std::string text = second_alone(weak, strong);
  for (const ActionText& carrier : strong) {
    parts[carrier.name].push_back(carrier.name);
    for (const ActionText& rider : weak) {
      const std::string name = rider.name + carrier.name;
      parts[carrier.name].push_back(name);
      parts[rider.name].push_back(name);
      text += fmt::format("action {}: {} and {} -> if true {{ {} }} {}\n", name,
                          is_enabled(carrier, strong), is_enabled(rider, weak), rider.body,
                          carrier.body);
    }
  }
  for (const auto& [name, actions] : parts) rest = asking_after(rest, name, actions);
  return rest + text;
}

}  // namespace

std::map<std::string, std::string> in_modules(const std::string& text, Layout layout,
                                              std::uint64_t seed) {
  std::string main;
  std::string base = "module base\n";
  std::array<std::string, 2> layers{"module lower\nimport base\n", "module upper\nimport base\n"};
  for (const std::string& line : lines_in(text)) {
    // It depends on the name alone, so that shrinking does not change it.
    const std::string head = line.substr(0, std::min(line.find(" ="), line.find(':')));
    const std::uint64_t way = (mix(seed, head.size() * 256 + head.back()) >> 32) % 3;
    if (is_layered(line) || starts_with_any(line, {"environment", "fair environment"})) {
      const ActionText action(line);
      std::string& home = layers[action.layer()];
      if (way == 0) {
        home += action.head + ": true -> skip\n";
        main += "override " + line + '\n';
      } else if (way == 1 && home.find("private") == std::string::npos) {
        home += fmt::format("private def Own(p) = {}\nprivate statement Work(p) {{ {} }}\n",
                            action.guard, action.body);
        home += action.head + ": Own(p) -> Work(p)\n";
      } else {
        home += line + '\n';
      }
    } else if (way == 0 && starts_with_any(line, {"param", "def"})) {
      base += head + " = 77\n";
      main += "override " + line + '\n';
    } else if (way == 1 && line.starts_with("def")) {
      base += "needs" + head.substr(head.find(' ')) + '\n';
      main += line + '\n';
    } else if (starts_with_any(line, {"#", "protocol", "daemon", "legitimate", "property", "query",
                                      "lemma", "measure", "initial", "action"})) {
      main += line + '\n';
    } else {
      base += line + '\n';
    }
  }
  main +=
      "param Layers = 2\nimport lower\nimport upper as top if Layers in {2, 3}\n"
      "import absent if Layers != 2\ncompose fair top, lower if Layers == 3\n";
  constexpr const char* kinds[] = {"", "", "fair", "hierarchical", "crossover"};
  if (layout != Layout::merged) {
    main += fmt::format("compose {} lower, top\n", kinds[static_cast<int>(layout)]);
  }
  std::map<std::string, std::string> files{
      {"main", main}, {"base", base}, {"lower", layers[0]}, {"upper", layers[1]}};
  if (seed % 3 == 0) {
    for (auto& [name, file] : files) file = with_signs(file);
  }
  return files;
}

std::string written_out(const std::string& text, Layout layout) {
  if (layout == Layout::one_file || layout == Layout::merged) return text;
  std::string rest;
  std::array<LayerText, 2> layers;
  for (const std::string& line : lines_in(text)) {
    if (is_layered(line)) {
      layers[ActionText(line).layer()].emplace_back(line);
    } else {
      rest += line + '\n';
    }
  }
  if (layout == Layout::crossover) return crossover_text(rest, layers[0], layers[1]);
  return rest +
         (layout == Layout::fair ? fair_text(layers) : hierarchical_text(layers[0], layers[1]));
}

}  // namespace settle::reference
