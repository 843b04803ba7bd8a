#include "core/topology/graph_files.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/base/input.h"
#include "core/base/words.h"
#include "core/topology/gml_syntax.h"
#include "core/topology/graph6.h"

namespace settle {
namespace {

enum class Format { dot, graphml, gml, graph6, dimacs, edge_list, adjacency_list };

constexpr const char* readable_formats =
    "Save the graph as DOT, GraphML, GML, graph6, DIMACS, CSV or an edge list.";

// How files in other formats begin, in lower case and without blanks.
constexpr std::array<std::pair<std::string_view, const char*>, 14> foreign_beginnings = {{
    {"%%matrixmarket", "Matrix Market"},
    {"%bipunweighted", "KONECT's format for bipartite graphs"},
    {"%bippos", "KONECT's format for bipartite graphs"},
    {"*vertices", "Pajek's format"},
    {"*network", "Pajek's format"},
    {"leda.graph", "LEDA's format"},
    {"(tlp", "Tulip's format"},
    {"nodedef>", "GDF"},
    {"dln=", "UCINET's DL"},
    {"{\"", "JSON"},
    {"[{", "JSON"},
    {"[[", "JSON"},
    {"[(", "the form of a Python list"},
    {"{'", "the form of a Python dictionary"},
}};

std::shared_ptr<const Source> read_source(const std::string& path) {
  return std::make_shared<const Source>(
      Source{name_of_file(path), plain_text(read_whole(path, max_graph_file_bytes))});
}

void refuse_foreign_format(const Source& source) {
  std::string start = words::lower(words::trim(source.text).substr(0, 100));
  std::erase_if(start, [](unsigned char c) { return c <= ' '; });
  for (const auto& [beginning, format] : foreign_beginnings) {
    if (!start.starts_with(beginning)) continue;
    throw Error(source.name + " is in " + format + ", which settle does not read", {},
                readable_formats);
  }
}

Format format_by_content(std::string_view text) {
  while (!(text = words::trim(text)).empty() && text.starts_with('#')) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  if (text.starts_with('<')) return Format::graphml;
  const std::string word = words::lower(text.substr(0, text.find_first_of(" \t\r\n{\"")));
  const bool keyword = word == "graph" || word == "digraph" || word == "strict";
  if ((keyword || text.starts_with('/')) && text.find('{') != std::string_view::npos) {
    return Format::dot;
  }
  const std::string_view line = words::trim(text.substr(0, text.find_first_of("\r\n")));
  const bool packed = line.size() > 1 && std::all_of(line.begin() + 1, line.end(),
                                                     [](char c) { return c >= '?' && c <= '~'; });
  // A row such as a|b has the characters of graph6 too.
  const bool is_row = line.find('|') != std::string_view::npos && !has_graph6_length(line);
  return (packed && !is_row) || line.starts_with(">>") ? Format::graph6 : Format::edge_list;
}

Format format_of(const Source& source) {
  const std::string name = words::lower(source.name);
  const auto is = [&](std::initializer_list<std::string_view> extensions) {
    return std::any_of(extensions.begin(), extensions.end(),
                       [&](std::string_view extension) { return name.ends_with(extension); });
  };
  if (is({".graphml", ".xml"})) return Format::graphml;
  if (is({".gexf", ".json", ".net", ".mtx", ".tgf", ".lgl", ".metis", ".xls", ".xlsx", ".ods",
          ".gz", ".stab"})) {
    throw Error(source.name + " is not in a graph format that settle reads", {}, readable_formats);
  }
  if (source.text.find('\0') != std::string::npos) {
    throw Error(source.name + " is not UTF-8 text", {}, "If it is UTF-16, save it as UTF-8.");
  }
  if (is({".dot", ".gv"})) return Format::dot;
  if (is({".gml"}))
    return words::trim(source.text).starts_with('<') ? Format::graphml : Format::gml;
  if (is({".g6", ".s6", ".graph6"})) return Format::graph6;
  if (is({".adjlist"})) return Format::adjacency_list;
  if (is_dimacs(source.text, is({".col", ".clq", ".gr", ".dimacs"}))) return Format::dimacs;
  if (starts_like_gml(source.text)) return Format::gml;
  refuse_foreign_format(source);
  if (is({".csv", ".tsv", ".edges", ".edgelist"})) return Format::edge_list;
  return format_by_content(source.text);
}

NetworkPlan read_single(const std::shared_ptr<const Source>& source, Format format) {
  if (format == Format::dot) return read_dot(source);
  if (format == Format::graphml) return read_graphml(source);
  if (format == Format::gml) return read_gml(source);
  if (format == Format::dimacs) return read_dimacs(source);
  return format == Format::edge_list ? read_edge_list(source) : read_adjacency_list(source);
}

}  // namespace

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

void read_graph_file(const std::string& path, const std::function<void(NetworkPlan)>& take) {
  const auto source = read_source(path);
  if (words::trim(source->text).empty()) throw Error(source->name + " is empty");
  const Format format = format_of(*source);
  if (format == Format::graph6) return read_graph6_lines(source, take);
  NetworkPlan plan;
  try {
    plan = read_single(source, format);
  } catch (const Error& error) {
    if (error.span.source) throw;
    throw Error(source->name + ": " + error.what(), {}, error.hint);
  }
  plan.label = path;
  take(std::move(plan));
}

}  // namespace settle
