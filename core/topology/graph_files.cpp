#include "core/topology/graph_files.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/base/input.h"
#include "core/base/words.h"
#include "core/topology/graph6.h"

namespace settle {
namespace {

using GraphReader = NetworkPlan (*)(const std::shared_ptr<const Source>&);
constexpr GraphReader graph6_lines = nullptr;  // the one format that holds several graphs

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

void refuse_foreign_format(const Source& source) {
  std::string start = words::lower(words::trim(source.text).substr(0, 100));
  std::erase_if(start, [](unsigned char c) { return c <= ' '; });
  for (const auto& [beginning, format] : foreign_beginnings) {
    if (!start.starts_with(beginning)) continue;
    throw Error(source.name + " is in " + format + ", which settle does not read", {},
                readable_formats);
  }
}

GraphReader reader_by_content(std::string_view text) {
  while (!(text = words::trim(text)).empty() && text.starts_with('#')) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  if (text.starts_with('<')) return read_graphml;
  const std::string word = words::lower(text.substr(0, text.find_first_of(" \t\r\n{\"")));
  const bool keyword = word == "graph" || word == "digraph" || word == "strict";
  if ((keyword || text.starts_with('/')) && text.find('{') != std::string_view::npos)
    return read_dot;
  const std::string_view line = words::trim(text.substr(0, text.find_first_of("\r\n")));
  const bool packed = line.size() > 1 && std::all_of(line.begin() + 1, line.end(),
                                                     [](char c) { return c >= '?' && c <= '~'; });
  // A row such as a|b has the characters of graph6 too.
  const bool is_row = line.find('|') != std::string_view::npos && !has_graph6_length(line);
  return (packed && !is_row) || line.starts_with(">>") ? graph6_lines : read_edge_list;
}

GraphReader reader_for(const Source& source) {
  const std::string name = words::lower(source.name);
  const auto is = [&](std::initializer_list<std::string_view> extensions) {
    return std::any_of(extensions.begin(), extensions.end(),
                       [&](std::string_view extension) { return name.ends_with(extension); });
  };
  if (is({".graphml", ".xml"})) return read_graphml;
  if (is({".gexf", ".json", ".net", ".mtx", ".tgf", ".lgl", ".metis", ".xls", ".xlsx", ".ods",
          ".gz", ".stab"})) {
    throw Error(source.name + " is not in a graph format that settle reads", {}, readable_formats);
  }
  if (source.text.find('\0') != std::string::npos) {
    throw Error(source.name + " is not UTF-8 text", {}, "If it is UTF-16, save it as UTF-8.");
  }
  if (is({".dot", ".gv"})) return read_dot;
  if (is({".gml"})) return words::trim(source.text).starts_with('<') ? read_graphml : read_gml;
  if (is({".g6", ".s6", ".graph6"})) return graph6_lines;
  if (is({".adjlist"})) return read_adjacency_list;
  if (is_dimacs(source.text, is({".col", ".clq", ".gr", ".dimacs"}))) return read_dimacs;
  if (starts_like_gml(source.text)) return read_gml;
  refuse_foreign_format(source);
  if (is({".csv", ".tsv", ".edges", ".edgelist"})) return read_edge_list;
  return reader_by_content(source.text);
}

}  // namespace

bool file_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

void read_graph_file(const std::string& path, const std::function<void(NetworkPlan)>& take) {
  const auto source = std::make_shared<const Source>(
      Source{name_of_file(path), plain_text(read_whole(path, max_graph_file_bytes))});
  if (words::trim(source->text).empty()) throw Error(source->name + " is empty");
  const GraphReader read = reader_for(*source);
  if (read == graph6_lines) return read_graph6_lines(source, take);
  NetworkPlan plan;
  try {
    plan = read(source);
  } catch (const Error& error) {
    if (error.span.source) throw;
    throw Error(source->name + ": " + error.what(), {}, error.hint);
  }
  plan.label = path;
  take(std::move(plan));
}

}  // namespace settle
