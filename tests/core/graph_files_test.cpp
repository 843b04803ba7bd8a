// Edge lists, DOT, GraphML and DIMACS.
#include <fmt/core.h>
#include "core/topology/labels.h"
#include "core/topology/variations.h"
#include "tests/core/graph_support.h"

namespace settle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Network from_file(const std::string& name, const std::string& text) {
  return Network(read_graph(ScratchFile(name, text).path()));
}

std::string graphml(const std::string& body, const std::string& direction = "undirected") {
  return "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns'>"
         "<key id='d0' for='edge' attr.name='weight'/><key id='d1' for='node' attr.name='name'/>"
         "<key id='d2' for='node' attr.name='id'/><key id='d3' for='node' attr.name='root'/>"
         "<key id='d4' for='node' attr.name='load'><default>7</default></key>"
         "<graph edgedefault='" +
         direction + "'>\n" + body + "</graph></graphml>";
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
      {"g.dot", "graph { a -- b -- c }/* a\npath */", abc},
      {"g.dot", "graph { a -- {b c} }", "a b c | a-b a-c"},
      {"g.dot", "graph { edge [weight=3]; a -- b [weight=\"2.0\"]; b -- c }", heavy},
      {"g.dot", "graph { 10 -- 2 -- 1 }", "1 2 10 | 1-2 2-10"},
      {"g.dot", "digraph { a -> b -> a; b -> c [dir=none] }", abc},
      {"g.dot", "# 1\rgraph { // a path\r a -- b\r b -- c\r}\r", abc},
      {"g.dot", "graph { \"%a\" -- \"%1\" -- b -- \"%a\" }", "%a %1 b | %a-%1 %a-b %1-b"},
      {"g.dot", "graph { a -- b -- c; a -- c [style=invis, link=false] }", abc},
      {"g.dot", "graph { a -- b; b -- c [style=invis, link=true] }", abc},
      {"g.dot", "graph { a -- b -- c; a -- b [style=invis, weight=100] }", abc},
      {"g.graphml",
       graphml(
           "<node id='n0'><data key='d1'>x<!-- a --> <![CDATA[<y>]]></data></node><node id='n1'>"
           "<data key='d1'>z</data></node><edge source='n0' target='n1'>"
           "<data key='d0'>\n<!-- km -->1<!-- and -->2<?pi?><![CDATA[3]]>\n</data></edge>"),
       "x <y> z | x <y>-z:123"},
      {"g.col",
       "x SEED 7\np edge 3 2\nd 2 L2\nv 0.5 0.1\nv 1 2\nv 0 3\nx MAXLENGTH 2\ne 1 2\ne 2 3\n",
       "1 2 3 | 1-2 2-3"},
      {"g.txt", "x v\nv d\n", "x v d | x-v v-d"},
      {"g.csv", "0,1\n1,2\n2,\"exit\"\n", "0 1 2 exit | 0-1 1-2 2-exit"},
      {"g.csv", "index,source,target\n0,1,2\n1,2,3\n", "1 2 3 | 1-2 2-3"},
      {"g.csv", "Nodes,3\nsource,target\n1,2\n2,3\n", "1 2 3 | 1-2 2-3"},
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
      {"g.csv", "left,right,colour,note\n0,1,red\n1,2,red\n", numbers},
      {"g.csv", "link,left,right\ne1,0,1\ne2,1,2\n", numbers},
      {"g.csv", "\"\",\"V1\",\"V2\"\n\"1\",0,1\n\"2\",1,2\n", numbers},
      {"g.csv", ",0,1\n,1,2\n", numbers},
      {"g.txt", "1 2\n2 3\n", "1 2 3 | 1-2 2-3"},
      {"g.txt", "0 1\n0 2\n1 2\n", "0 1 2 | 0-1 0-2 1-2"},
      {"g.txt", "1 2 3\n2 3 1\n3 1 2\n", "1 2 3 | 1-2:3 1-3:2 2-3"},
      {"g.txt", "source target\n3 2\n1 2\n1 3\n", "1 2 3 | 1-2 1-3 2-3"},
      {"g.txt", "# 3 2\n1 2\n1 3\n", "1 2 3 | 1-2 1-3"},
      {"g.txt", "source target weight\nhub 1 5\nhub 2 7\n", "hub 1 2 | hub-1:5 hub-2:7"},
      {"g.txt", "c e\ne p\n", "c e p | c-e e-p"},
      {"g.txt", "0 1 5\n1 2\n2 0\n", "0 1 2 | 0-1:5 0-2 1-2"},
      {"g.adjlist", "p q 1 2\n", "p q 1 2 | p-q p-1 p-2"},
      {"g.gr", "0 1\n1 2\n", numbers},
      {"g.col", "c path\np edge 3 2\ne 1 2\ne 2 3\n", "1 2 3 | 1-2 2-3"},
      {"g.csv", "c a \"quote\r\n\r\nP\tCOL 3 4\r\ne 3 2\r\ne 2 3\r\nc\r\ne 1 2\r\ne 2 1",
       "1 2 3 | 1-2 2-3"},
      {"g.clq", "p edge 3 2\nn 1 9\ne 1 2\ne 2 1\ne 2 3 4\n", "1 2 3 | 1-2 2-3:4"},
      {"g", "p sp 3 4\na 1 2 7\na 2 1 7\na 1 3 8\na 3 1 8\n", "1 2 3 | 1-2:7 1-3:8"},
      {"g.gr", "c PACE\np tw 3 2\n1 3\n2 3\n", "1 2 3 | 1-3 2-3"},
      {"g.csv", "1-1,2\n1-2,2\n", "1-1 2 1-2 | 1-1-2 2-1-2"},
      {"g.txt", "w x 2\nx y 3\n", "w x y | w-x:2 x-y:3"},
      {"g.txt", "w -- x\nx -- y\n", "w x y | w-x x-y"},
      {"g.txt", "a-b:2\nb-c:3\n", heavy},
      {"g.txt", "0-1 5\n1-2 5\n", "0 1 2 | 0-1:5 1-2:5"},
      {"g.txt", "a|b\nb|c\n", abc},
      {"g.txt", "\"a-b\",b-c\n", "a-b b-c | a-b-b-c"},
      {"g.tsv", "New York\tSt. Louis\n", "New York St. Louis | New York-St. Louis"},
      {"g.csv", "x,start\nstart,end\n", "x start end | x-start start-end"},
      {"g.csv", "from,to\nsource,target\ntarget,x\n", "source target x | source-target target-x"},
      {"g.csv", "source,target,weight\nsource,a,2\n", "source a | source-a:2"},
      {"g.txt", "0.0e+00 1.000e+00\n1.0E+00 2 1.2E+03\n", "0 1 2 | 0-1 1-2:1200"},
      {"g.adjlist", "0 1 2\n1 2\n2\n", "0 1 2 | 0-1 0-2 1-2"},
  };
  for (const FileCase& item : cases) {
    const ScratchFile file(item.name, item.text);
    EXPECT_EQ(refusal([&] { return read_graph(file.path()); }), "accepted: " + item.expected)
        << item.text;
  }
}

TEST(GraphFiles, ErrorsAreNamedWithTheirLine) {
  std::string long_path;
  for (int i = 0; i < 1024; ++i)
    long_path += std::to_string(i) + " -- " + std::to_string(i + 1) + "\n";
  const std::vector<FileCase> cases = {
      {"g.dot", "graph {\na -- b\nb -- ;\n}", "3: this is not valid DOT: syntax error"},
      {"g.dot", "graph {\ra -- b\rb -- ;\r}", "3: this is not valid DOT: syntax error"},
      {"g.dot", "graph {\na -- \"b\n}", "not valid DOT"},
      {"g.dot", "graph {\na -- 1b\n}", "2: this is not valid DOT"},
      {"g.dot", "graph {\na -- b\nb -- b\nc -- a\n}", "3: node b has a self-loop"},
      {"g.dot", "graph {\na -- b\nlost\n}", "3: the graph is not connected"},
      {"g.dot", "graph { a -- b } graph { a -- b }", "2 graphs"},
      {"g.dot", "graph{a--b}graph{a--b}", "2 graphs"},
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
      {"g.csv", "Lyon,Nice\nＬｙｏｎ,Nice\n", "2: 'Lyon' and 'Ｌｙｏｎ' may be one node or two"},
      {"g.csv", "Le Mans,Nice\n\uFEFFLe\u00A0Mans\u00A0,Nice\n", "may be one node or two"},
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

TEST(GraphFiles, AreRefusedIfTheyMayBeAnotherGraph) {
  const std::string matrix = "adjacency matrix";
  const std::string index = "1: the first row may number the columns";
  const std::string counts = "1: the first row may count the nodes and the links";
  const std::string ends = "1: this header does not say which two columns";
  const std::vector<FileCase> cases = {
      {"g.csv", ",a,b,c,d\na,0,1,0,1\nb,1,0,1,0\nc,0,1,0,1\nd,1,0,1,0\n", matrix},
      {"g.csv", ",0,1,2\n0,0.0,2.5,0.0\n1,2.5,0.0,1.0\n2,0.0,1.0,0.0\n", matrix},
      {"g.csv", "node;a;b;c\na;;4;2\nb;4;;\nc;2;;\n", matrix},
      {"g.csv", ",a,b\na,0,5\nb,5,0\n", matrix},
      {"g.csv", "u,v,w\n0,1,2\n1,0,3\n2,3,0\n", matrix},
      {"g.csv", "0,1,2\n0,1,1\n1,0,1\n1,1,0\n", matrix},
      {"g.csv", "a,False,True,True\nb,True,False,False\nc,True,False,False\n", matrix},
      {"g.txt", "0 1 2\n2 0 1\n1 2 0\n", matrix},
      {"g.txt", "3\n0 1 1\n1 0 1\n1 1 0\n", matrix},
      {"g.txt", "  a b c\na 0 1 1\nb 1 0 0\nc 1 0 0\n", matrix},
      {"g.csv", ",a,b,c\na,1,2,3\nb,2,1,4\nc,3,4,1\n", ends},
      {"g.csv", "nr,left,right\n0,1,2\n1,2,3\n2,3,1\n", ends},
      {"g.csv", "id,parent,depth,note\n1,0,1\n2,1,2\n", ends},
      {"g.csv", ",0,1\n0,1,2\n1,2,3\n2,3,4\n3,4,1\n", index},
      {"g.csv", "Unnamed: 0,0,1\n0,1,2\n1,2,3\n2,3,1\n", "1: 'Unnamed: 0' is the only node"},
      {"g.csv", "source,target\nsource,a\na,b\n", "1: this row may be the header or an edge"},
      {"g.csv", "0,1\n,1,2\n", "2: an edge needs two nodes"},
      {"g.txt", "0 1 2\n1 2\n", "a node with its neighbours"},
      {"g.txt", "5 4\n1 2\n1 3\n1 4\n1 5\n", counts},
      {"g.txt", "3 2\n1 2\n2 1\n1 3\n3 1\n", counts},
      {"g.txt", "4 3\n1 2 7\n1 3 7\n1 4 7\n", counts},
      {"g.txt", "4 5\n1 2\n1 3\n1 4\n1 5\n", counts},
      {"g.graph", "4 5\n2 3 4\n1 3\n1 2 4\n1 3\n", counts},
      {"g.txt", "   0  1\n0  1  2\n1  2  3\n2  3  1\n", counts},
      {"g.txt", "0 1 3\n1 0 2\n2 1 3\n3 0 2\n", "a node with its neighbours"},
      {"g.txt", "1 Paris\n2 Lyon\n#\n1 2\n", "Trivial Graph Format"},
      {"g.txt", "e 1 2\ne 2 3\n", "'e' stands in every row"},
      {"g.txt", "hub 1 5\nhub 2 7\n", "'hub' stands in every row"},
      {"g.txt", "1 <-> 2\n2 <-> 3\n", "'<->' stands in every row"},
      {"g.txt", "0: 1\n0: 2\n1: 2\n", "3: '1' and '1:' may be one node or two"},
      {"g.txt", "[0,1]\n[0,2]\n[1,2]\n", "3: '1]' and '[1' may be one node or two"},
      {"g.txt", "%%MatrixMarket matrix coordinate pattern general\n3 4 2\n1 4\n3 1\n",
       "Matrix Market"},
      {"g.edges", "% bip unweighted\n1 2\n2 3\n", "bipartite"},
      {"g.txt", "*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"},
      {"g.csv", "0,1,2\n1,2,3\n2,3,4\n3,4,1\n",
       "1: each row may be an edge with its weight, or an index"},
      {"g.csv", "source,target\nNaN,2\n2,1\n1,NaN\n",
       "2: 'NaN' is the only node that is not a number"},
      {"g.csv", "0,1\n1,2\n2,3\nTotal,3\n", "4: 'Total' is the only node that is not a number"},
      {"g.csv", "0,2\nsource,target\n0,1\n1,2\n", "1: this row is above the header"},
      {"g.csv", "a,b\nsource,target\nb,c\n", "1: this row is above the header"},
      {"g.dot", "graph { a -- b -- c\na -- c [style=\"bold,invis\"] }",
       "2: the edge a-c is invisible"},
      {"g.dot", "graph { edge [color=transparent]; a -- b -- c }", "a-b is invisible"},
      {"g.col", "p edge 3 4\ne 1 2\ne 2 1\ne 2 3\n", "1: the problem line announces 4 edges"},
      {"g.txt", "[[0, 1], [1, 2]]", "JSON"},
      {"g.csv", "Source,Target,Type\na,b,Directed\na,c,Directed\n", "3: this directed graph"},
      {"g.dot", "graph { edge [dir=forward]; a -- b; a -- c }", "two edges leave node a"},
      {"g.col", "p edge 4 4\ne 1 2\ne 2 3\ne 3 4\n", "1: the problem line announces 4 edges"},
      {"g.col", "p edge 4 2\ne 1 2\ne 2 3\n", "no path leads from node 4"},
      {"g.col", "p edge 3 2\ne 0 1\ne 1 2\n", "2: '0' is not a node"},
      {"g.col", "p edge 3 2\ne 1 2\nz 2 3\n", "3: this line of a DIMACS file is not an edge"},
      {"g.col", "c no problem\ne 1 2\n", "2: a DIMACS file starts with a problem line"},
      {"g.col", "p edge 99999999999 1\n", "limit of 1024"},
      {"g.dimacs", "p cnf 2 1\n1 2 0\n", "does not read the DIMACS problem 'cnf'"},
  };
  for (const FileCase& item : cases) {
    const ScratchFile file(item.name, item.text);
    EXPECT_THAT(refusal([&] { return read_graph(file.path()); }), HasSubstr(item.expected))
        << item.text;
  }
}

// As yEd writes them. Its labels may have elements after their text.
std::string yed_node(int number, const std::string& label) {
  return "<node id='n" + std::to_string(number) +
         "'><data key='d6'><y:ShapeNode><y:NodeLabel hasText='false'/><y:NodeLabel>" + label +
         "<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>";
}

std::string yed_edge(int from, int to,
                     const std::string& look = "<y:Arrows source='none' target='none'/>") {
  return "<edge source='n" + std::to_string(from) + "' target='n" + std::to_string(to) +
         "'><data key='d10'><y:PolyLineEdge>" + look + "</y:PolyLineEdge></data></edge>";
}

std::string yed(const std::string& edges) {
  return graphml(yed_node(0, "1") + yed_node(1, "2") + yed_node(2, "3") + edges, "directed");
}

// A path, as the Internet Topology Zoo writes it.
std::string zoo(const std::vector<std::string>& labels) {
  std::string body;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string id = std::to_string(i);
    body += "<node id='" + id + "'><data key='label'>" + labels[i] + "</data></node>";
    if (i > 0) body += "<edge source='" + std::to_string(i - 1) + "' target='" + id + "'/>";
  }
  return graphml(body);
}

TEST(GraphFiles, LabelsNameNodesAndIdsStillDo) {
  const Network star = from_file("g.graphml", yed(yed_edge(0, 1) + yed_edge(0, 2)));
  EXPECT_EQ(outline(star), "1 2 3 | 1-2 1-3");
  EXPECT_EQ(read_node("1", star.plan()), 0);
  EXPECT_EQ(read_node("n1", star.plan()), 1);
  EXPECT_EQ(with_node_names("{n0, 3,n1}", star.plan()), "{1, 3,2}");

  const NetworkPlan cities =
      from_file("g.graphml", zoo({"New York", "None", "None", "Rome"})).plan();
  EXPECT_THAT(cities.names, ElementsAre("New York", "1", "2", "Rome"));
  EXPECT_EQ(read_node("Rome", cities), 3);
  EXPECT_EQ(read_node("3", cities), 3);
  EXPECT_THROW(read_node("None", cities), Error);

  const NetworkPlan shifted = from_file("g.graphml", zoo({"1", "2", "3"})).plan();
  EXPECT_THAT(shifted.names, ElementsAre("0", "1", "2"));
  EXPECT_EQ(read_node("1", shifted), 1);

  const NetworkPlan dot =
      from_file("g.dot", "graph { a [label=1]; b [label=2]; a -- b -- c }").plan();
  EXPECT_THAT(dot.names, ElementsAre("a", "b", "c"));
  EXPECT_EQ(read_node("1", dot), 1);  // an index, as it is without labels
  EXPECT_EQ(read_root("1", dot), 1);
  EXPECT_THROW(read_root("1", shifted), Error);
  EXPECT_EQ(read_root("0", shifted), 0);
  EXPECT_EQ(read_root("1", star.plan()), 0);
  EXPECT_EQ(read_root("Rome", cities), 3);
  for (const NetworkPlan& base : {star.plan(), cities, shifted, dot}) {
    for (NetworkPlan moved = base; ++moved.root < base.size;) {
      const std::string label = label_with_changes(base, moved);
      EXPECT_EQ(read_node(label.substr(label.rfind('=') + 1), base), moved.root) << label;
    }
  }
}

TEST(GraphFiles, EveryKindOfArrowGivesTheOrientation) {
  const std::string head = "<y:Arrows source='none' target='standard'/>";
  const std::string tail = "<y:Arrows source='delta' target='none'/>";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"g.dot", "graph {\n edge [dir=forward]\n 0 -- 2 -- 1 -- 0\n}\n"},
      {"g.dot", "graph { edge [dir=back]; 0 -- 1 -- 2 -- 0 }"},
      {"g.csv", "Source,Target,Type,Id\n0,2,Directed,0\n2,1,Directed,1\n1,0,DIRECTED,2\n"},
      {"g.csv", "from,to,directed\n0,2,true\n2,1,true\n1,0,true\n"},
      {"g.gr", "p sp 3 3\na 1 3 1\na 3 2 1\na 2 1 1\n"},
      {"g.graphml", yed(yed_edge(0, 2, head) + yed_edge(1, 2, tail) + yed_edge(0, 1, tail))},
  };
  for (const auto& [name, text] : cases) {
    EXPECT_THAT(from_file(name, text).plan().line, ElementsAre(0, 2, 1)) << text;
  }
  EXPECT_THAT(
      from_file("g.csv", "Source,Target,Type\n0,2,Undirected\n2,1,Undirected\n1,0,Undirected\n")
          .plan()
          .line,
      ElementsAre(0, 1, 2));
}

TEST(GraphFiles, WeightsAreUnusableIfAnotherNumberMayBeMeant) {
  const std::vector<FileCase> cases = {
      {"g.dot", "graph { a -- b [label=9] }", "a-b has no weight, and its 'label' is '9'"},
      {"g.dot", "graph { a -- b [label=\"w=9\"] }", "its 'label' is 'w=9'"},
      {"g.dot", "graph { a -- b [weight=2, xlabel=9] }", "weight '2', and its 'xlabel' is '9'"},
      {"g.dot",
       "graph { a -- b [weight=9, label=9, len=2]; b -- c [penwidth=2, label=e1, lp=\"2,3\"] }",
       "accepted: a b c | a-b:9 b-c"},
      {"g.dot", "graph { a -- b [label=1] }", "accepted"},
      {"g.graphml",
       yed(yed_edge(0, 1, "<y:EdgeLabel>5<!-- -->0 km</y:EdgeLabel>") + yed_edge(1, 2, "")),
       "its 'label' is '50 km'"},
      {"g.graphml",
       graphml("<node id='a'/><node id='b'/><edge source='a' target='b'><data "
               "key='cost'>4</data></edge>"),
       "its 'cost' is '4'"},
      {"g.txt", "a b {'cost': 4}\n", "its 'cost' is '4'"},
      {"g.csv", "source,target,id,km\na,b,7,4\n", "its 'km' is '4'"},
      {"g.csv", "source,target,cost,length\na,b,7,4\n", "both 'cost' and 'length' may hold"},
      {"g.csv", "source,target,weight,length,label\na,b,7,4,2\n", "accepted: a b | a-b:7"},
  };
  for (const FileCase& item : cases) {
    const Network network = from_file(item.name, item.text);
    EXPECT_THAT(refusal([&] { return network.plan(); }), HasSubstr(item.expected)) << item.text;
  }
}

TEST(GraphFiles, AnInvisibleEdgeOfYedIsRefused) {
  const ScratchFile file(
      "g.graphml",
      yed(yed_edge(0, 1) + yed_edge(1, 2, "<y:LineStyle hasColor='false'/><y:Arrows/>")));
  EXPECT_THAT(refusal([&] { return read_graph(file.path()); }), HasSubstr("2-3 is invisible"));
}

TEST(GraphFiles, WarnOfWhatIsUnusual) {
  const std::vector<FileCase> cases = {
      {"g.graphml", zoo({"1", "2", "3"}), "the label '1' of node 0 is the name of another node"},
      {"g.graphml", zoo({"0", "1", "x"}), ""},
      {"g.csv", "0,1,5\n1,2,5\n2,0,5\n", ""},
      {"g.txt", "hub 1\nhub 2\nhub 3\n", ""},
      {"g.col", "p col 3 4\ne 1 2\ne 2 3\n", "announces 4 edges, but the file has 2"},
  };
  for (const FileCase& item : cases) {
    const std::vector<GraphWarning> warnings = from_file(item.name, item.text).plan().warnings;
    ASSERT_EQ(warnings.size(), item.expected.empty() ? 0 : 1) << item.text;
    if (warnings.empty()) continue;
    EXPECT_THAT(warnings[0].message, HasSubstr(item.expected));
  }
}

TEST(GraphFiles, ADotNameWithAPercentSignCanBeTheRoot) {
  EXPECT_EQ(from_file("g.dot", R"(graph { root="%r"; a -- b -- "%r" })").root(), 2);
}

TEST(GraphFiles, ALongDotChainKeepsItsAttributesAndItsDirection) {
  constexpr int edges = 3000;
  const LargeNetworks large;
  const std::vector<std::pair<std::string, std::string>> operands = {
      {"", ""},   {"\"", "\":port:n /* -> [ */"}, {"\"\" + \"", "\" // ; }\n"},
      {"<", ">"}, {"{ ", " [label=\"->\"] }"},    {"SubGraph {", "}"}};
  for (const auto& [before, after] : operands) {
    std::string text = "digraph { subgraph s { -2 -> -1 -1 -> 0 0";
    for (int i = 1; i <= edges; ++i) text += fmt::format(" -> {}{}{}", before, i, after);
    text += " [color=\"]\"]\n[weight=7] 3000 -> 3001 } 3001 -> 3002 [weight=2] }";
    const Network path = from_file("g.dot", text);
    ASSERT_EQ(path.size(), edges + 5) << before;
    EXPECT_TRUE(std::ranges::is_sorted(path.plan().line)) << before;
    std::vector<std::int64_t> weights;
    for (const auto& [p, q] : path.plan().links) weights.push_back(path.weight(p, q));
    std::vector<std::int64_t> expected(edges + 4, 7);
    expected[0] = expected[1] = expected[edges + 2] = 1;
    expected.back() = 2;
    EXPECT_EQ(weights, expected) << before;
  }
}

TEST(GraphFiles, ADotChainTakesNoAttributesFromTheNextStatement) {
  for (const char* next : {" 1000 [weight=5]", "; edge [weight=5]", " subgraph { 0 [weight=5] }"}) {
    std::string text = "graph { 0";
    for (int i = 1; i <= 1000; ++i) text += "--" + std::to_string(i);
    EXPECT_THAT(from_file("g.dot", text + next + "}").plan().weights, testing::IsEmpty()) << next;
  }
}

TEST(GraphFiles, WhatOneDotFileLeavesOpenDoesNotSpoilTheNext) {
  for (const char* before : {"graph { a -- b }\n", "graph { a -- ", "graph { a -- ; ", ""}) {
    for (const char* open : {"/* the end", "\"text\\", "<a <b <c>", "// line"}) {
      const ScratchFile first("open.dot", std::string(before) + open);
      refusal([&] { return read_graph(first.path()); });
      const ScratchFile second("good.dot", "graph { a -- b -- c }");
      EXPECT_EQ(refusal([&] { return read_graph(second.path()); }), "accepted: a b c | a-b b-c")
          << before << open;
    }
  }
}

TEST(GraphFiles, UnusableWeightsAreNoErrorUntilTheyAreRead) {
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

}  // namespace
}  // namespace settle
