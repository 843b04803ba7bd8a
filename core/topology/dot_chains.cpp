#include "core/topology/dot_chains.h"

#include <algorithm>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/words.h"

namespace settle {
namespace {

constexpr int edges_per_statement = 500;
constexpr std::size_t deepest_subgraph = 10'000;  // cgraph refuses less

bool is_in_dot_word(unsigned char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c >= 0x80;
}

bool is_edge_operator(std::string_view token) { return token == "--" || token == "->"; }

// The length of the name, number, string, edge operator or other character that begins the text.
std::size_t dot_token_length(std::string_view text) {
  std::size_t length = 1;
  if (is_edge_operator(text.substr(0, 2))) return 2;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (text[0] == '<') {
    for (int open = 1; length < text.size() && open > 0; ++length)
      open += text[length] == '<' ? 1 : text[length] == '>' ? -1 : 0;
  } else if (text[0] == '-' || is_in_dot_word(text[0])) {
    while (length < text.size() && is_in_dot_word(text[length])) ++length;
  }
  return length;
}

// Removes the next token, with the blanks and comments before it. At the end it is empty.
std::string_view take_dot_token(std::string_view& rest) {
  while (true) {
    Supervision::tick();
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    const bool block = rest.starts_with("/*");
    if (!block && !rest.starts_with("//") && !rest.starts_with('#')) break;
    const std::size_t end = block ? rest.find("*/", 2) : rest.find('\n');
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + (block ? 2 : 1));
  }
  const std::string_view token = rest.substr(0, rest.empty() ? 0 : dot_token_length(rest));
  rest.remove_prefix(token.size());
  return token;
}

// The lists in square brackets that the text begins with.
std::string_view attribute_lists(std::string_view text) {
  std::string_view after = text;
  for (std::string_view rest = text; take_dot_token(rest) == "["; after = rest) {
    while (!rest.empty() && take_dot_token(rest) != "]") continue;
  }
  return text.substr(0, text.size() - after.size());
}

struct OpenChain {
  int edges = 0;
  std::size_t operand_begin = 0;
  std::vector<std::size_t> cuts;  // the positions in the result of those that lack their attributes
};

}  // namespace

std::vector<ChainCut> find_chain_cuts(std::string_view dot) {
  std::vector<ChainCut> cuts;
  std::vector<OpenChain> chains(1);  // one for each open brace
  // A statement needs no semicolon, so it ends at the first token that cannot continue it.
  bool needs_more = false;
  bool after_subgraph = false;  // after that keyword, or after it and its name
  for (std::string_view rest = dot; !rest.empty() && chains.size() < deepest_subgraph;) {
    const std::string_view token = take_dot_token(rest);
    const std::size_t offset = dot.size() - rest.size() - token.size();
    const bool joins = is_edge_operator(token) || token == "," || token == ":" || token == "+";
    OpenChain& chain = chains.back();
    if (is_edge_operator(token)) {
      if (++chain.edges % edges_per_statement == 0) {
        chain.cuts.push_back(cuts.size());
        cuts.push_back({offset, dot.substr(chain.operand_begin, offset - chain.operand_begin)});
      }
      chain.operand_begin = offset + token.size();
    } else if (!joins && !needs_more && !after_subgraph) {
      const std::string_view lists = chain.cuts.empty() ? "" : attribute_lists(dot.substr(offset));
      for (const std::size_t cut : std::exchange(chain, {}).cuts) cuts[cut].attributes = lists;
    }
    if (token == "{") chains.emplace_back();
    if (token == "}" && chains.size() > 1) chains.pop_back();
    needs_more = joins;
    after_subgraph = token != "{" &&
                     (after_subgraph || (token.size() == 8 && words::lower(token) == "subgraph"));
  }
  return cuts;
}

}  // namespace settle
