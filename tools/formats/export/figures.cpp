#include "tools/formats/export/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/runtime/memory.h"
#include "core/base/words.h"
#include "core/semantics/value_text.h"
#include "tools/formats/export/drawing.h"
#include "tools/formats/json/json.h"
#include "tools/formats/report/text_models.h"

namespace settle {
namespace {

constexpr std::size_t longest_figure = 40;

// The texts of one panel.
struct Picture {
  struct Card {
    const char* style = "idle";
    std::vector<std::string> lines;  // its title, then its cells
    bool faulty = false;
  };

  std::vector<Card> cards;
  std::map<Link, std::vector<std::string>> messages;
  std::vector<std::string> caption;
};

std::string describe_choice(const Instance& instance, const std::vector<Panel>& panels,
                            const Panel& panel, const TrapState::Choice& choice) {
  std::vector<std::string> moves;
  std::vector<std::string> places;
  for (const Move& move : choice.step) {
    moves.push_back(instance.network().name(move.process) + ": " +
                    instance.protocol().actions[move.action].name);
  }
  for (const std::size_t outcome : choice.outcomes) places.push_back(panels[outcome].title);
  return joined(moves) + (panel.part == Panel::Part::trap ? ", to " + joined(places, " or ") : "");
}

Picture picture_of(const Instance& instance, const std::vector<Panel>& panels, const Panel& panel) {
  Picture picture{.caption = {panel.title}};
  if (panel.ends_round > 0)
    picture.caption[0] += fmt::format(", end of round {}", panel.ends_round);
  if (panel.open_round > 0)
    picture.caption[0] += fmt::format(", round {} has begun", panel.open_round);
  for (Process p = 0; p < instance.network().size(); ++p)
    picture.cards.push_back({.lines = {card_title(instance, p)}});
  for (std::size_t c = 0; c < instance.cells().size(); ++c) {
    const Cell& cell = instance.cells()[c];
    if (is_channel(instance, cell))
      picture.messages[std::minmax(cell.owner, cell.key->index())].push_back(
          link_label(instance, cell, (*panel.state)[c]));
    if (!is_listed(instance.protocol().variables[cell.variable]) ||
        is_unused_face(instance, *panel.state, cell))
      continue;
    auto& lines = cell.owner == no_process ? picture.caption : picture.cards[cell.owner].lines;
    lines.push_back(instance.describe(cell) + " = " +
                    value_text(instance, cell, (*panel.state)[c]));
  }
  const std::vector<std::string> faults = fault_marks(instance, *panel.state);
  for (std::size_t p = 0; p < faults.size(); ++p) {
    picture.cards[p].faulty = !faults[p].empty();
    if (picture.cards[p].faulty) picture.cards[p].lines.push_back(faults[p]);
  }
  picture.caption.insert(picture.caption.end(), panel.marks.begin(), panel.marks.end());
  for (const Move& move : panel.enabled) picture.cards[move.process].style = "enabled";
  for (const TrapState::Choice& choice : panel.choices) {
    for (const Move& move : choice.step) {
      picture.cards[move.process].style = "moving";
      if (const auto partner = instance.protocol().actions[move.action].partner)
        picture.cards[*partner].style = "moving";
    }
    picture.caption.push_back(describe_choice(instance, panels, panel, choice));
  }
  return picture;
}

struct Figure {
  std::string title;
  std::vector<Picture> pictures;
  Drawing drawing;  // in points
  Point card;
  double width = 0;  // of a picture with its caption
};

// `letter` is the size of one character.
Figure figure_of(const Instance& instance, const ShownAnswer& shown, bool full, Point letter) {
  const std::vector<Panel> panels = panels_of(instance, shown);
  const CardSize size = card_size(instance, panels);
  Figure figure{.title = fmt::format("{} on {}: {}", instance.protocol().name,
                                     instance.network().plan().label, title_of(instance, shown)),
                .card = {letter.x * static_cast<double>(size.columns + 2),
                         letter.y * static_cast<double>(size.rows + 2)}};
  figure.drawing = draw_network(instance.network(), figure.card,
                                1.6 * letter.y + letter.x * static_cast<double>(size.on_links));
  figure.width = std::max(figure.drawing.size.x, 24 * letter.x);
  const std::size_t omitted = full ? 0 : panels.size() - std::min(panels.size(), longest_figure);
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (i == longest_figure / 2 && omitted > 0) {
      figure.pictures.back().caption.push_back("(" + counted(omitted, "configuration") +
                                               " left out)");
      i += omitted;
    }
    figure.pictures.push_back(picture_of(instance, panels, panels[i]));
  }
  return figure;
}

std::string tex_lines(const std::vector<std::string>& lines) {
  std::string text = "\\textbf{" + latex_text(lines[0]) + "}";
  for (std::size_t i = 1; i < lines.size(); ++i) text += "\\\\" + latex_text(lines[i]);
  return text;
}

std::string dot_string(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (text.size() > 1) text += "\\n";
    for (const char c : line) {
      if (c == '"' || c == '\\') text += '\\';
      text += c == '&' ? "&amp;" : std::string(1, c);  // Graphviz reads entities in labels
    }
  }
  return text + '"';
}

Json tagged(const char* tag, Json content) { return Json::object({{tag, std::move(content)}}); }

// An optional value, encoded as Quint encodes its Option type.
Json option(const char* tag, Json value) { return {{"tag", tag}, {"value", std::move(value)}}; }

Json value_of(const Instance& instance, const Value& value) {
  Json items = mapped(value.items(), [&](const Value& item) { return value_of(instance, item); });
  switch (value.kind()) {
    case Value::Kind::none:
      return option("None", tagged("#tup", Json::array()));
    case Value::Kind::boolean:
      return value.number() != 0;
    case Value::Kind::integer:
      return tagged("#bigint", instance.describe(value));
    case Value::Kind::set:
      return tagged("#set", std::move(items));
    case Value::Kind::sequence:
      return items;
    default:
      return instance.describe(value);
  }
}

Json variable_of(const Instance& instance, const Configuration& state, int variable,
                 Process owner) {
  const auto [first, last] = instance.cells_of(variable, owner);
  const auto content = [&](int cell) {
    Json value = value_of(instance, state[cell]);
    const bool optional =
        instance.protocol().variables[variable].type.kind == TypeExpr::Kind::optional;
    return optional && !state[cell].is_none() ? option("Some", std::move(value)) : value;
  };
  if (!instance.protocol().variables[variable].indices) return content(first);
  Json entries = Json::array();
  for (int cell = first; cell < last; ++cell) {
    entries.push_back(
        Json::array({value_of(instance, *instance.cells()[cell].key), content(cell)}));
  }
  return tagged("#map", std::move(entries));
}

void add_state(const Instance& instance, const Path& path, std::size_t i, Json& states) {
  poll_memory();
  const Protocol& protocol = instance.protocol();
  const Network& network = instance.network();
  Json moves = Json::array();
  for (const Move& move : i < path.steps.size() ? path.steps[i] : Step()) {
    moves.push_back(
        {{"process", network.name(move.process)}, {"action", protocol.actions[move.action].name}});
  }
  Json state = tagged("#meta", {{"index", states.size()}, {"moves", std::move(moves)}});
  for (int v = 0; v < std::ssize(protocol.variables); ++v) {
    Json& value = state[protocol.variables[v].name];
    if (protocol.variables[v].global) {
      value = variable_of(instance, path.states[i], v, no_process);
      continue;
    }
    for (Process p = 0; p < network.size(); ++p) {
      value["#map"].push_back(
          Json::array({network.name(p), variable_of(instance, path.states[i], v, p)}));
    }
  }
  states.push_back(std::move(state));
}

}  // namespace

std::string tikz_figure(const Instance& instance, const ShownAnswer& shown,
                        const std::vector<Row>& facts, bool full) {
  const Figure figure = figure_of(instance, shown, full, {3.9, 8});
  std::string text = fmt::format(R"(% {}
% Needs \usepackage{{tikz}}. A thick outline marks an enabled process, and grey one that moves next.
\begin{{center}}
\tikzset{{
  idle/.style={{draw, rounded corners=2pt, fill=white, align=center, font=\scriptsize\sffamily,
    inner sep=2pt, minimum width={:.0f}pt}},
  enabled/.style={{idle, very thick}},
  moving/.style={{enabled, fill=black!15}},
  legend/.style={{anchor=north, align=flush center, font=\scriptsize\sffamily, text width={:.0f}pt}}}}
)",
                                 latex_text(figure.title), figure.card.x, figure.width);
  for (const Row& fact : facts) text += latex_comment(fact[0] + ": " + fact[1]);
  // TeX has no lengths past 16383pt.
  const double unit = std::min(1.0, 8000 / std::max(figure.drawing.size.x, figure.drawing.size.y));
  for (const Picture& picture : figure.pictures) {
    text += fmt::format("\\begin{{tikzpicture}}[x={0:.3f}pt, y=-{0:.3f}pt, baseline=0pt]\n", unit);
    for (Process p = 0; p < instance.network().size(); ++p) {
      const Point at = figure.drawing.centers[p];
      text += fmt::format("  \\node[{}{}] (p{}) at ({:.0f}, {:.0f}) {{{}}};\n",
                          picture.cards[p].style, picture.cards[p].faulty ? ", dashed" : "", p,
                          at.x, at.y, tex_lines(picture.cards[p].lines));
    }
    for (const auto& [p, q] : instance.network().plan().links) {
      std::string label;
      if (const auto found = picture.messages.find({p, q}); found != picture.messages.end()) {
        for (const std::string& line : found->second)
          label += (label.empty() ? "" : "\\\\") + latex_text(line);
        label = fmt::format(
            "node[fill=white, align=center, inner sep=1pt, font=\\scriptsize\\sffamily] {{{}}} ",
            label);
      }
      text += fmt::format("  \\draw (p{}) -- {}(p{});\n", p, label, q);
    }
    text += fmt::format(
        "  \\node[legend] at ({:.0f}, {:.0f}) {{{}\\\\~}};\n\\end{{tikzpicture}}\\quad\n",
        figure.drawing.size.x / 2, figure.drawing.size.y, tex_lines(picture.caption));
  }
  return text + "\\end{center}\n";
}

std::string dot_figure(const Instance& instance, const ShownAnswer& shown,
                       const std::vector<Row>& facts, bool full) {
  constexpr Point letter{6, 12};
  constexpr double inch = 72;
  Figure figure = figure_of(instance, shown, full, letter);
  std::size_t caption_lines = 0;
  for (Picture& picture : figure.pictures) {
    const auto width = static_cast<std::size_t>(figure.width / letter.x);
    const std::string caption = paragraph(joined(picture.caption, "\n"), "", width);
    const std::vector<std::string_view> lines = words::split(words::trim(caption), "\n");
    picture.caption.assign(lines.begin(), lines.end());
    caption_lines = std::max(caption_lines, picture.caption.size());
  }
  const Point pitch{figure.width + 7 * letter.x,
                    figure.drawing.size.y + letter.y * static_cast<double>(caption_lines + 3)};
  const auto columns = static_cast<std::size_t>(std::max(1.0, 1000 / pitch.x));
  std::string text =
      fmt::format(R"(// A thick outline marks an enabled process, and blue one that moves next.
graph trace {{
  graph [layout=neato, outputorder=edgesfirst, labelloc=t, fontname=Helvetica, label={}]
  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Courier, fontsize=10, margin=0.04, width={:.2f}, height=0]
)",
                  dot_string({figure.title, " "}), figure.card.x / inch);
  for (const Row& fact : facts) text += comment_line("  //", fact[0] + ": " + fact[1]);
  for (std::size_t i = 0; i < figure.pictures.size(); ++i) {
    const Picture& picture = figure.pictures[i];
    const std::size_t row = i / columns;
    const Point corner{pitch.x * static_cast<double>(i % columns),
                       pitch.y * static_cast<double>(row)};
    const auto position = [&](Point at) {
      return fmt::format("pos=\"{:.2f},{:.2f}!\"", (corner.x + at.x) / inch,
                         -(corner.y + at.y) / inch);
    };
    text += fmt::format("  subgraph state{} {{\n", i);
    for (Process p = 0; p < instance.network().size(); ++p) {
      const std::string_view style = picture.cards[p].style;
      text +=
          fmt::format("    s{}p{} [label={}, {}{}{}{}]\n", i, p, dot_string(picture.cards[p].lines),
                      position(figure.drawing.centers[p]), style == "idle" ? "" : ", penwidth=2.5",
                      style == "moving" ? ", fillcolor=lightblue" : "",
                      picture.cards[p].faulty ? ", color=red" : "");
    }
    for (const auto& [p, q] : instance.network().plan().links) {
      const auto found = picture.messages.find({p, q});
      text += fmt::format(
          "    s{0}p{1} -- s{0}p{2}{3}\n", i, p, q,
          found == picture.messages.end()
              ? ""
              : " [fontname=Courier, fontsize=10, label=" + dot_string(found->second) + "]");
    }
    const double below = letter.y * static_cast<double>(picture.caption.size() + 1) / 2;
    text += fmt::format("    s{} [shape=plaintext, style=solid, label={}, {}]\n  }}\n", i,
                        dot_string(picture.caption),
                        position({figure.drawing.size.x / 2, figure.drawing.size.y + below}));
  }
  return text + "}\n";
}

std::string itf_trace(const Instance& instance, const ShownAnswer& shown) {
  const Trace& trace = *shown.trace;
  Json itf =
      tagged("#meta", {{"format", "ITF"},
                       {"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
                       {"settle-format", json_format},
                       {"source", instance.protocol().name},
                       {"graph", instance.network().plan().label},
                       {"description", title_of(instance, shown)},
                       {"explanation", shown.explanation}});
  itf["vars"] = mapped(instance.protocol().variables, &Variable::name);
  Json states = Json::array();
  const std::size_t approach = trace.approach ? trace.approach->steps.size() : 0;
  for (std::size_t i = 0; i < approach; ++i) add_state(instance, *trace.approach, i, states);
  // In this format the loop's first state follows the last, and so is not written twice.
  const std::size_t count = trace.loop ? trace.steps.size() : trace.states.size();
  for (std::size_t i = 0; i < count; ++i) add_state(instance, trace, i, states);
  itf["states"] = std::move(states);
  if (trace.loop) itf["loop"] = approach + *trace.loop;
  return json_line(itf);
}

}  // namespace settle
