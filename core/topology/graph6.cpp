#include "core/topology/graph6.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/labels.h"

namespace settle {
namespace {

constexpr int bias = 63;       // each character is six bits plus this
constexpr int long_size = 63;  // the size is in the next 18 bits, or after this twice in 36

class BitReader {
 public:
  explicit BitReader(std::string_view text) : text_(text) {}

  std::int64_t left() const { return 6 * std::ssize(text_) - position_; }

  int take(int bits) {
    if (bits > left()) throw Error("the graph6 line is cut short");
    int value = 0;
    for (; bits > 0; --bits, ++position_) {
      value = 2 * value + ((text_[position_ / 6] - bias) >> (5 - position_ % 6) & 1);
    }
    return value;
  }

 private:
  std::string_view text_;
  std::int64_t position_ = 0;
};

std::int64_t read_size(BitReader& bits) {
  const int first = bits.take(6);
  if (first != long_size) return first;
  const std::int64_t second = bits.take(6);
  if (second != long_size) return second << 12 | bits.take(12);
  const std::int64_t high = bits.take(18);
  return high << 18 | bits.take(18);
}

void read_matrix(BitReader& bits, NetworkPlan& plan) {
  for (Process q = 1; q < plan.size; ++q) {
    Supervision::tick(q / 16);
    expect_link_count(std::ssize(plan.links));
    for (Process p = 0; p < q; ++p) {
      if (bits.take(1) != 0) plan.links.emplace_back(p, q);
    }
  }
  if (bits.left() >= 6) {
    throw Error(fmt::format("the graph6 line is too long for its {} nodes", plan.size));
  }
}

void read_sparse(BitReader& bits, NetworkPlan& plan) {
  const auto width = static_cast<int>(std::bit_width(static_cast<unsigned>(plan.size - 1)));
  Process current = 0;
  while (bits.left() > width && current < plan.size) {
    Supervision::tick();
    expect_link_count(std::ssize(plan.links));
    current += bits.take(1);
    const Process other = bits.take(width);
    if (other > current) {
      current = other;
    } else if (current < plan.size) {
      plan.links.emplace_back(other, current);
    }
  }
}

NetworkPlan decode(std::string_view line) {
  for (const std::string_view header : {">>graph6<<", ">>sparse6<<", ">>digraph6<<"}) {
    if (line.starts_with(header)) line.remove_prefix(header.size());
  }
  if (line.starts_with('&')) throw Error("this line is digraph6, and networks are undirected");
  const bool sparse = line.starts_with(':');
  if (sparse) line.remove_prefix(1);
  if (std::ranges::any_of(line, [](char c) { return c < bias || c > '~'; }))
    throw Error(words::quote(line) + " is not graph6, whose characters run from ? to ~");
  BitReader bits(line);
  const std::int64_t size = read_size(bits);
  expect_node_count(size);
  NetworkPlan plan{.size = static_cast<int>(size)};
  sparse ? read_sparse(bits, plan) : read_matrix(bits, plan);
  plan.links = Network(plan).plan().links;
  plan.label = edge_list_label(plan);
  return plan;
}

}  // namespace

std::string to_graph6(const NetworkPlan& plan) {
  const int n = plan.size;
  std::string text(1, static_cast<char>(std::min(n, long_size)));
  if (n >= long_size) {
    for (const int shift : {12, 6, 0}) text += static_cast<char>(n >> shift & 63);
  }
  const std::size_t start = text.size();
  text.append((n * (n - 1) / 2 + 5) / 6, '\0');
  for (const Link& link : plan.links) {
    const auto [p, q] = std::minmax(link.first, link.second);
    const int bit = q * (q - 1) / 2 + p;
    text[start + bit / 6] = static_cast<char>(text[start + bit / 6] | 32 >> bit % 6);
  }
  for (char& c : text) c = static_cast<char>(c + bias);
  return text;
}

NetworkPlan from_graph6(std::string_view line, const Span& where) {
  try {
    return decode(words::trim(line));
  } catch (Error& error) {
    error.span = where;
    throw;
  }
}

bool has_graph6_length(std::string_view line) {
  const int n = line.front() - bias;
  return n < 0 || n >= long_size || std::ssize(line) == 1 + (n * (n - 1) / 2 + 5) / 6;
}

void read_graph6_lines(const std::shared_ptr<const Source>& source,
                       const std::function<void(NetworkPlan)>& take) {
  bool found = false;
  for (std::string_view rest = source->text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1;
    const std::string_view line = words::trim(rest.substr(0, end));
    rest.remove_prefix(end);
    if (line.empty() || line.starts_with('#') || line.ends_with("6<<")) continue;
    Supervision::tick(64 * line.size());
    take(from_graph6(line, words::span_of(source, line)));
    found = true;
  }
  if (!found) throw Error(source->name + " holds no graph");
}

}  // namespace settle
