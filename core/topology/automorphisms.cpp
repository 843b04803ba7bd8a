#include "core/topology/automorphisms.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>

#include "core/base/supervision.h"

// nauty's header takes common words such as `set` and `graph`, so it is included last and only
// here.
#define _Thread_local thread_local
#include <nausparse.h>

namespace settle {
namespace {

struct Analysis {
  std::vector<std::vector<int>> generators;
  std::vector<int> order;  // the vertices in canonical order, if that was asked for
  double log10_count = 0;
};

// Not every build of nauty is thread-safe, and its callback has no argument for a context.
std::mutex nauty_mutex;
Analysis* current_analysis = nullptr;

void keep_generator(int /*count*/, int* image, int* /*orbits*/, int /*orbit_count*/, int /*fixed*/,
                    int n) {
  current_analysis->generators.emplace_back(image, image + n);
}

Analysis analyze(const ColoredGraph& colored, bool canonical) {
  const std::vector<int>& colors = colored.colors;
  const std::size_t n = colors.size();
  Analysis result{.order = std::vector<int>(n)};
  std::vector<int> orbits(n);
  std::vector<int>& order = result.order;
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return colors[a] < colors[b]; });
  std::vector<int> cell_continues(n);
  for (std::size_t i = 0; i + 1 < n; ++i) {
    cell_continues[i] = colors[order[i]] == colors[order[i + 1]] ? 1 : 0;
  }

  // nauty's sparsegraph points into one array that holds all the adjacency lists.
  std::vector<int> degrees(n);
  for (const auto& [a, b] : colored.edges) {
    ++degrees[a];
    ++degrees[b];
  }
  std::vector<std::size_t> starts(n);
  std::inclusive_scan(degrees.begin(), degrees.end(), starts.begin(), std::plus(), std::size_t{0});
  std::vector<int> ends(2 * colored.edges.size());
  for (auto edge = colored.edges.rbegin(); edge != colored.edges.rend(); ++edge) {
    ends[--starts[edge->first]] = edge->second;
    ends[--starts[edge->second]] = edge->first;
  }
  sparsegraph input{.nde = ends.size(),
                    .v = starts.data(),
                    .nv = static_cast<int>(n),
                    .d = degrees.data(),
                    .e = ends.data(),
                    .vlen = n,
                    .dlen = n,
                    .elen = ends.size()};
  sparsegraph output{};
  DEFAULTOPTIONS_SPARSEGRAPH(options);
  options.defaultptn = FALSE;
  options.getcanon = canonical ? TRUE : FALSE;
  options.userautomproc = keep_generator;
  statsblk stats;

  const std::lock_guard lock(nauty_mutex);
  current_analysis = &result;
  sparsenauty(&input, order.data(), cell_continues.data(), orbits.data(), &options, &stats,
              &output);
  SG_FREE(output);
  current_analysis = nullptr;
  // nauty keeps its work space for each thread, which would lose it when it ends.
  nauty_freedyn();
  nautil_freedyn();
  nausparse_freedyn();
  result.log10_count = std::log10(stats.grpsize1) + stats.grpsize2;
  return result;
}

// The shortest rotation that keeps the colours, if there is one. It generates all the others.
std::vector<std::vector<Process>> rotations(const Network& ring, const std::vector<int>& colors) {
  const std::vector<Process>& line = ring.plan().line;
  const int n = ring.size();
  for (int shift = 1; shift < n; ++shift) {
    std::vector<Process> image(n);
    for (int place = 0; place < n; ++place) image[line[place]] = line[(place + shift) % n];
    const auto keeps = [&](Process p) { return colors[p] == colors[image[p]]; };
    if (std::all_of(line.begin(), line.end(), keeps)) return {image};
  }
  return {};
}

}  // namespace

std::vector<std::vector<Process>> automorphism_generators(const Network& network,
                                                          const std::vector<int>& colors,
                                                          bool oriented) {
  ColoredGraph colored{colors, network.plan().links};
  colored.colors.resize(network.size());
  if (oriented && network.is_path()) return {};
  if (oriented && network.is_ring()) return rotations(network, colored.colors);
  return analyze(colored, false).generators;
}

std::vector<int> canonical_form(const ColoredGraph& colored) {
  Supervision::tick(64 * colored.colors.size());
  const std::vector<int> order = analyze(colored, true).order;
  const auto n = static_cast<int>(order.size());
  std::vector<int> form{n};
  std::vector<int> place(n);
  for (int i = 0; i < n; ++i) {
    place[order[i]] = i;
    form.push_back(colored.colors[order[i]]);
  }
  std::vector<Link> edges;
  edges.reserve(colored.edges.size());
  for (const auto& [a, b] : colored.edges) edges.emplace_back(std::minmax(place[a], place[b]));
  std::sort(edges.begin(), edges.end());
  for (const auto& [a, b] : edges) form.insert(form.end(), {a, b});
  return form;
}

double log10_automorphisms(const ColoredGraph& colored) {
  return analyze(colored, false).log10_count;
}

}  // namespace settle
