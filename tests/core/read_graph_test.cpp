#include "core/topology/read_graph.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "core/topology/families.h"
#include "core/topology/graph6.h"
#include "core/topology/variations.h"

namespace settle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ScratchFile {
 public:
  ScratchFile(const std::string& name, const std::string& text)
      : path_(testing::TempDir() + std::to_string(getpid()) + name) {
    std::ofstream(path_, std::ios::binary) << text;
  }
  ~ScratchFile() { std::remove(path_.c_str()); }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

Network from_file(const std::string& name, const std::string& text) {
  return Network(read_graph(ScratchFile(name, text).path()));
}

// Such as "a b c | a-b:2 b-c".
std::string outline(const Network& network) {
  std::string text;
  for (const std::string& name : network.plan().names) text += name + " ";
  text += "|";
  for (const auto& [p, q] : network.plan().links) {
    text += " " + network.name(p) + "-" + network.name(q);
    if (network.weight(p, q) != 1) text += ":" + std::to_string(network.weight(p, q));
  }
  return text;
}

// The message, after the line number if it has a place.
template <class Read>
std::string refusal(const Read& read) {
  try {
    return "accepted: " + outline(Network(read()));
  } catch (const Error& error) {
    if (!error.span.source) return error.what();
    const std::string& text = error.span.source->text;
    const auto line = 1 + std::count(text.begin(), text.begin() + error.span.begin, '\n');
    return std::to_string(line) + ": " + error.what();
  }
}

std::string graphml(const std::string& body, const std::string& direction = "undirected") {
  return "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns'>"
         "<key id='d0' for='edge' attr.name='weight'/><key id='d1' for='node' attr.name='name'/>"
         "<key id='d2' for='node' attr.name='id'/><key id='d3' for='node' attr.name='root'/>"
         "<key id='d4' for='node' attr.name='load'><default>7</default></key>"
         "<graph edgedefault='" +
         direction + "'>\n" + body + "</graph></graphml>";
}

TEST(ReadGraph, ReadsArguments) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ring:3", "0 1 2 | 0-1 0-2 1-2"},
      {"ring:2", "0 1 | 0-1"},
      {"path:3", "0 1 2 | 0-1 1-2"},
      {"Star:4", "0 1 2 3 | 0-1 0-2 0-3"},
      {"complete:3", "0 1 2 | 0-1 0-2 1-2"},
      {"grid:2x3", "0 1 2 3 4 5 | 0-1 0-3 1-2 1-4 2-5 3-4 4-5"},
      {"2-1, 1-0,0-1", "0 1 2 | 0-1 1-2"},
      {"10-9,9-2", "2 9 10 | 2-9 9-10"},
      {"c-a-b,b-c:5", "c a b | c-a c-b:5 a-b"},
      {"graph6:DQc", "0 1 2 3 4 | 0-2 0-4 1-3 3-4"},
  };
  for (const auto& [argument, expected] : cases) {
    EXPECT_EQ(outline(Network(read_graph(argument))), expected) << argument;
  }
}

TEST(ReadGraph, RefusesBadArguments) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ring:1", "at least two nodes"},
      {"ring:-3", "needs a number of nodes"},
      {"ring:3..5", "needs a number of nodes"},
      {"ring:99999999999", "limit of 1024"},
      {"path:99999999999999999999999", "limit of 1024"},
      {"complete:1000000", "limit of 1024"},
      {"grid:4294967296x4294967296", "limit of 1024"},
      {"grid:0x5", "at least two nodes"},
      {"grid:3", "rows and columns"},
      {"rign:3", "neither a graph nor a file"},
      {"", "neither a graph nor a file"},
      {"my-net.dot", "neither a graph nor a file"},
      {"0-1,1-1", "node 1 has a self-loop"},
      {"0-1,2-3", "not connected"},
      {"0-1,2", "'2' is not an edge"},
      {"0-1,1-", "has no name"},
      {"0-1 1-2", "commas"},
      {"0-1:1.5", "not an integer"},
      {"graph6:DQ", "cut short"},
      {"graph6:DQcc", "too long"},
      {"ring:3+ids=1,2", "needs as many ids"},
      {"ring:3+ids=1,2,1", "two nodes have the id 1"},
      {"ring:3+ids=1,2,x", "not a 64-bit integer"},
      {"ring:3+root=3", "index from 0 to 2"},
      {"ring:4+order=0,2,1,3", "follow the links"},
      {"star:4+order=0,1,2,3", "only a ring or a path"},
      {"path:3+ports=1,0.0,1", "each neighbour once"},
      {"/", "cannot read"},
  };
  for (const auto& item : cases) {
    EXPECT_THAT(refusal([&] { return read_graph(item.first); }), HasSubstr(item.second))
        << item.first;
  }
}

TEST(Network, OrientsRingsAndPaths) {
  const std::vector<std::pair<std::string, std::vector<Process>>> cases = {
      {"ring:4", {0, 1, 2, 3}},
      {"0-1,1-2,2-3,3-0", {0, 1, 2, 3}},
      {"complete:3", {0, 1, 2}},
      {"grid:2x2", {0, 1, 3, 2}},
      {"star:3", {1, 0, 2}},
      {"path:3", {0, 1, 2}},
      {"star:4", {}},
      {"ring:3+order=0,2,1", {0, 2, 1}},
  };
  for (const auto& [argument, line] : cases) {
    EXPECT_EQ(Network(read_graph(argument)).plan().line, line) << argument;
  }
  const Network ring(read_graph("ring:5"));
  EXPECT_EQ(ring.pred(0), 4);
  EXPECT_EQ(ring.succ(4), 0);
  EXPECT_EQ(ring.diameter(), 2);
  const Network path(read_graph("path:2"));
  EXPECT_TRUE(path.is_path() && !path.is_ring());
  EXPECT_EQ(path.pred(0), std::nullopt);
  EXPECT_EQ(path.succ(1), std::nullopt);
  for (const char* argument : {"ring:2", "0-1,1-0"}) {
    const Network two(read_graph(argument));
    EXPECT_TRUE(two.is_ring() && !two.is_path());
    EXPECT_EQ(two.pred(0), 1);
    EXPECT_EQ(two.succ(0), 1);
  }
}

TEST(ReadGraph, ReadsIdsWithGapsAndNodesByName) {
  EXPECT_THAT(read_ids("20, -5,11", 3), ElementsAre(20, -5, 11));
  EXPECT_EQ(read_node("c", read_graph("a-b-c")), 2);
  EXPECT_EQ(read_node("1", read_graph("a-b-c")), 1);
  EXPECT_EQ(read_node("1", read_graph("1-2-3")), 0);
}

struct FileCase {
  std::string name;
  std::string text;
  std::string expected;
};

TEST(GraphFiles, AreReadAsUsersHaveThem) {
  const std::string abc = "a b c | a-b b-c";
  const std::string heavy = "a b c | a-b:2 b-c:3";
  const std::string numbers = "0 1 2 | 0-1 1-2";
  const std::vector<FileCase> cases = {
      {"g.dot", "graph { a -- b -- c }", abc},
      {"g.GV", "\xEF\xBB\xBFstrict graph G {\r\n a -- b;\r\n b -- c; c -- b\r\n}\r\n", abc},
      {"g", "// a path\ngraph { subgraph cluster { a -- b } b:n -- c:s }", abc},
      {"g.dot", "graph { a -- {b c} }", "a b c | a-b a-c"},
      {"g.dot", "graph { edge [weight=3]; a -- b [weight=\"2.0\"]; b -- c }", heavy},
      {"g.dot", "graph { 10 -- 2 -- 1 }", "1 2 10 | 1-2 2-10"},
      {"g.dot", "digraph { a -> b -> a; b -> c [dir=none] }", abc},
      {"g.graphml",
       graphml("<edge source='a' target='b'><data key='d0'>2.0</data></edge><node id='a'/><node "
               "id='b'/>"
               "<node id='c'/><edge source='c' target='b'><data key='d0'> 3 </data></edge>"),
       heavy},
      {"g.txt",
       graphml("<node id='n0'><data key='d1'>x &amp; y</data></node><node id='n1'><data "
               "key='d1'>z</data>"
               "</node><edge source='n0' target='n1'/>"),
       "x & y z | x & y-z"},
      {"g.g6", ">>graph6<<Bg\r\n\r\n", numbers},
      {"g.txt", "Bg\n", numbers},
      {"g.edgelist", "# a path\n1 2 {}\n0 1 {}\n", numbers},
      {"g.txt", "a b {'color': 'red', 'weight': 2}\nb c {'weight': np.int64(3)}", heavy},
      {"g.csv", "a,b,{'x': 1, 'weight': 2}\nb,c,{'weight': 3}", heavy},
      {"g.txt", "a  b\t2.0 # first\n\n b c 3\n", heavy},
      {"g.txt", "(0, 0) (0, 1) {}\n", "(0, 0) (0, 1) | (0, 0)-(0, 1)"},
      {"g.txt", "a -- b\rb -- c\r", abc},
      {"g.txt", "0-1,1-2\n", numbers},
      {"g.txt", "0 1;\n1 2;\n", numbers},
      {"g.csv", "\xEF\xBB\xBFSource,Target\r\na,b\r\n,\r\n\"b\",\"c\"\r\n", abc},
      {"g.csv", "sep=;\nMy network;;\n\nFrom;To;Cost\na;b;2\nb;c;3\n", heavy},
      {"g.csv", ",source,target,weight\n0,a,b,2\n1,b,c,3\n", heavy},
      {"g.csv", "Weight,Note,Target,Source\n2,\"x,\ny\",b,a\n3,,c,b\n", heavy},
      {"g.csv", "u,v\n0,1.0\n1,2\n", numbers},
      {"g.csv", "left,right,weight\na,b,2\nb,c,3\n", heavy},
      {"g.csv", "weight,u,v\n2,a,b\n3,b,c\n", heavy},
      {"g.csv", "u,cost,v\na,2,b\nb,3,c\n", heavy},
      {"g.csv", "edge,u,v\n7,0,1\n8,1,2\n", numbers},
      {"g.csv", "No.,n1,n2,weight\n1,a,b,2\n2,b,c,3\n", heavy},
      {"g.csv", ",u,v\n0,a,b\n1,b,c\n", abc},
      {"g.csv", "u,edge,v\n0,7,1\n1,8,2\n", numbers},
      {"g.csv", "id,d,e\n7,0,1\n8,1,2\n", numbers},
      {"g.csv", "row,col,weight,note\n0,1,1,x\n1,2,1,y\n", numbers},
      {"g.csv", "id,parent,depth,note\n1,0,1\n2,1,2\n", numbers},
      {"g.csv", "1-1,2\n1-2,2\n", "1-1 2 1-2 | 1-1-2 2-1-2"},
      {"g.txt", "w x 2\nx y 3\n", "w x y | w-x:2 x-y:3"},
      {"g.txt", "w -- x\nx -- y\n", "w x y | w-x x-y"},
      {"g.txt", "a-b:2\nb-c:3\n", heavy},
      {"g.txt", "0-1 5\n1-2 5\n", "0 1 2 | 0-1:5 1-2:5"},
      {"g.txt", "a|b\nb|c\n", abc},
      {"g.txt", "\"a-b\",b-c\n", "a-b b-c | a-b-b-c"},
      {"g.tsv", "New York\tSt. Louis\n", "New York St. Louis | New York-St. Louis"},
      {"g.csv", "source,target\ntarget,x\n", "source target x | source-target target-x"},
      {"g.txt", "0.0e+00 1.000e+00\n1.0E+00 2 1.2E+03\n", "0 1 2 | 0-1 1-2:1200"},
      {"g.adjlist", "0 1 2\n1 2\n2\n", "0 1 2 | 0-1 0-2 1-2"},
  };
  for (const FileCase& item : cases) {
    const ScratchFile file(item.name, item.text);
    EXPECT_EQ(refusal([&] { return read_graph(file.path()); }), "accepted: " + item.expected)
        << item.text;
  }
}

TEST(GraphFiles, FaultsAreNamedWithTheirLine) {
  std::string long_path;
  for (int i = 0; i < 1024; ++i)
    long_path += std::to_string(i) + " -- " + std::to_string(i + 1) + "\n";
  const std::vector<FileCase> cases = {
      {"g.dot", "graph {\na -- b\nb -- ;\n}", "3: this is not valid DOT: syntax error"},
      {"g.dot", "graph {\na -- \"b\n}", "not valid DOT"},
      {"g.dot", "graph {\na -- 1b\n}", "2: this is not valid DOT"},
      {"g.dot", "graph {\na -- b\nb -- b\nc -- a\n}", "3: node b has a self-loop"},
      {"g.dot", "graph {\na -- b\nlost\n}", "3: the graph is not connected"},
      {"g.dot", "graph { a -- b } graph { a -- b }", "2 graphs"},
      {"g.dot", "graph { a -- b }\n}", "2: this is not valid DOT"},
      {"g.dot", "digraph {\na -> b\na -> c\n}", "3: this directed graph is neither"},
      {"g.dot", "digraph { a -> b -> c -> a -> c }", "goes both ways"},
      {"g.dot", "graph { a [id=1]; b [id=1]; a -- b }", "both have the id 1"},
      {"g.dot", "graph { a [id=1]; a -- b }", "node b has no integer id"},
      {"g.dot", "graph { root=z; a -- b }", "'z' is not a node"},
      {"g.dot", "graph { node [root=true]; a -- b }", "both marked as the root"},
      {"g.dot", "graph { a }", "at least two nodes"},
      {"g.dot", "graph {" + long_path + "}", "limit of 1024"},
      {"g.graphml", "<graphml>\n<graph></graphml>", "2: this is not valid XML"},
      {"g.xml", "<gexf/>", "not GraphML"},
      {"g.graphml", graphml("<node id='a'/>\n<edge source='a' target='b'/>"), "3: the target"},
      {"g.graphml", graphml("<node id='a'/><node id='a'/>"), "declared twice"},
      {"g.graphml", graphml("<node id='a'><graph/></node>"), "nested graph"},
      {"g.graphml", graphml("<hyperedge/>"), "hyperedge"},
      {"g.g6", "Bg\nBw\n", "several graphs"},
      {"g.txt", "0-1 2.5\n1-2 2.5\n", "1: the weight '2.5'"},
      {"g.txt", "a-b,a-c\n", "1: this row may be several edges"},
      {"g.txt", "a-b,b-c\n", "1: this row may be several edges"},
      {"g.g6", "Bg\nB_\n", "2: the graph is not connected"},
      {"g.txt", "a b\nc d\n", "not connected"},
      {"g.txt", "a b\nc\n", "2: an edge needs two nodes"},
      {"g.txt", "(0, 1)\n(0, 2)\n(1, 2)\n", "1: an edge needs two nodes"},
      {"g.txt", "a b c\n", "1: this row is not two nodes"},
      {"g.txt", "a b\nb c 0.5\n", "2: the weight '0.5'"},
      {"g.txt", "a b 1\nb a 2\n", "2: the edge b-a has two weights"},
      {"g.txt", long_path, "1024: the graph is past the limit"},
      {"g.csv", "source,target,km\na,b,2\n", "no column is titled 'weight'"},
      {"g.csv", "0,1,0\n1,0,1\n0,1,0\n", "adjacency matrix"},
      {"g.csv", "a,b\nb,\"c\n", "2: this quote is never closed"},
      {"g.csv", "a,b\nb,caf\xE9\n",
       "2: the name of this node has a control character, or is not UTF-8"},
      {"g.csv",
       std::string("\xFF\xFE"
                   "a\0,\0b\0",
                   8),
       "not UTF-8"},
      {"g.csv", "\n", "is empty"},
      {"g.csv", "0,1\n#N/A,1\n", "2: '#N/A' is a spreadsheet's error"},
      {"g.csv", "Lyon,Nice\nlyon,Nice\n", "2: 'Lyon' and 'lyon' may be one node or two"},
      {"g.csv", "source,target,weight\na,b,\n", "2: this edge has no weight"},
      {"g.csv", "source,target\n", "at least two nodes"},
      {"g.xlsx", "PK", "not in a graph format"},
  };
  for (const FileCase& item : cases) {
    const ScratchFile file(item.name, item.text);
    EXPECT_THAT(refusal([&] { return read_graph(file.path()); }), HasSubstr(item.expected))
        << item.text.substr(0, 99);
  }
}

TEST(GraphFiles, OddWeightsAreNoFaultUntilTheyAreRead) {
  const Network network = from_file("g.txt", "a b 0.5\n");
  EXPECT_TRUE(network.adjacent(0, 1));
  EXPECT_THROW(network.weight(0, 1), Error);
}

TEST(GraphFiles, ArrowsGivePredAndSucc) {
  const Network ring = from_file("g.dot", R"(digraph ring {
    graph [k=3]
    p1 [algo="p.ml"]  p2 [algo="p.ml"]  root [algo="root.ml" init="v=1"]
    root -> p2 -> p1 -> root
  })");
  EXPECT_EQ(ring.root(), 2);
  EXPECT_EQ(ring.pred(1), 2);
  EXPECT_EQ(ring.succ(1), 0);
  EXPECT_THAT(ring.plan().attributes.at("init"), ElementsAre("", "", "v=1"));
  EXPECT_THAT(from_file("g.dot", "digraph { 2 -> 0 -> 1 }").plan().line, ElementsAre(2, 0, 1));
}

TEST(GraphFiles, GiveIdsRootAndAttributes) {
  const Network dot =
      from_file("g.dot", "graph { root=b; node [load=7]; a [id=30]; b [id=4, load=2]; a -- b }");
  const Network xml = from_file(
      "g.graphml",
      graphml(
          "<node id='a'><data key='d2'>30</data></node><node id='b'><data key='d2'>4</data>"
          "<data key='d3'>True</data><data key='d4'>2</data></node><edge source='b' target='a'/>",
          "directed"));
  for (const Network& network : {dot, xml}) {
    EXPECT_THAT(network.plan().ids, ElementsAre(30, 4));
    EXPECT_EQ(network.root(), 1);
    EXPECT_THAT(network.plan().attributes.at("load"), ElementsAre("7", "2"));
  }
  EXPECT_EQ(xml.succ(1), 0);
}

TEST(Graph6, MatchesTheFormatAndComesBack) {
  EXPECT_EQ(to_graph6(read_graph("0-2,0-4,1-3,3-4")), "DQc");
  EXPECT_EQ(to_graph6(read_graph("path:63")).substr(0, 4), "~??~");
  EXPECT_EQ(from_graph6(":Ccv").label, "0-1,0-2,2-3");
  for (const NetworkPlan& plan : read_family("connected:2..5,ring:61..65")) {
    EXPECT_EQ(from_graph6(to_graph6(plan)).links, Network(plan).plan().links) << plan.label;
  }
}

TEST(Family, ReadsGraph6LinesSmallestFirst) {
  const ScratchFile file("f.g6", "C~\nBw\n\nBg\nBo\n");
  const std::vector<NetworkPlan> plans = read_family(file.path());
  ASSERT_EQ(plans.size(), 4);
  EXPECT_EQ(plans[0].label, "0-1,1-2");
  EXPECT_EQ(plans[3].size, 4);
  EXPECT_EQ(without_isomorphic(plans, {}).size(), 3);
  EXPECT_EQ(without_isomorphic(plans, {.root = true}).size(), 4);
}

}  // namespace
}  // namespace settle
