#include "tools/formats/report/text_certificate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace settle {
namespace {

constexpr std::size_t longest_table = 24;
constexpr std::size_t most_tables = 6;

// A bound is the greatest sum over the least fall, in lowest terms. This gives that fall, or 0
// where each process has a table of its own.
std::int64_t least_fall_of(const Potential& potential, const MoveBound& bound) {
  const auto greatest = [](const auto& entries) {
    std::int64_t most = 0;
    for (const auto& entry : entries) most = std::max(most, entry.second);
    return most;
  };
  const std::int64_t factors = bound.per_process + bound.per_link;
  if (factors == 0) return 0;
  return (greatest(potential.processes) + greatest(potential.links)) / factors * bound.divisor;
}

// By the states, in which `h = 9` comes before `h = 10`.
bool has_earlier_states(const Row& a, const Row& b) {
  return std::lexicographical_compare(a.begin() + 1, a.end(), b.begin() + 1, b.end(),
                                      [](const std::string& x, const std::string& y) {
                                        return strverscmp(x.c_str(), y.c_str()) < 0;
                                      });
}

std::string text_certificate(const Certificate& certificate, const Network* network, bool full) {
  std::string text = paragraph(certificate_summary(certificate, network), "  ");
  std::vector<CertificateTable> tables = certificate_tables(certificate, full);
  bool cut = !full && tables.size() > most_tables;
  if (cut) tables.resize(most_tables);
  for (CertificateTable& each : tables) {
    if (!full && each.size() > longest_table + 2) {
      const std::size_t more = each.size() - longest_table - 1;
      each.resize(longest_table + 1);
      each.push_back({"...", counted(more, "more row")});
      cut = true;
    }
    text += "\n" + table(each, "    ");
  }
  const bool shares = std::ranges::any_of(
      certificate.ranking, [](const Potential& potential) { return !potential.shares.empty(); });
  if (full || (!cut && !shares)) return text;
  return text + "\n" +
         paragraph(
             shares ? "--full prints every table, with how two neighbours that move together share "
                      "the change of g."
                    : "--full prints every row.",
             "  ");
}

}  // namespace

std::string certificate_summary(const Certificate& certificate, const Network* network) {
  const std::size_t levels = certificate.ranking.size();
  std::string text =
      levels == 1
          ? "Add up f over the processes and g over the links. Every step lowers this sum"
          : fmt::format(
                "Add up f1 over the processes and g1 over the links, and likewise up to f{0} and "
                "g{0}. Every step lowers one of these sums and raises no earlier one, so every "
                "execution ends",
                levels);
  if (const std::optional<MoveBound>& bound = certificate.bound) {
    if (const std::int64_t fall = least_fall_of(certificate.ranking.front(), *bound); fall > 1)
      text += fmt::format(" by at least {} for each move", grouped(fall));
    text += fmt::format(", so no execution has more than {} moves", bound->words());
    if (network == nullptr) {
      text += " on n processes and m links";
    } else if (certificate.tables != Certificate::Tables::per_link) {
      text += fmt::format(
          ", which is {} here",
          signed_grouped(bound->on(network->size(), std::ssize(network->plan().links))));
    }
  }
  text += certificate.with_environment ? "." : ", without the environment.";
  text += " What is not listed counts 0.";
  const auto names_a_process = [](const Potential& potential) {
    return std::ranges::any_of(potential.links, [](const auto& entry) {
      const std::string ends = entry.first[0] + entry.first[1];
      return ends.find("other") != std::string::npos || ends.find("elsewhere") != std::string::npos;
    });
  };
  if (certificate.tables != Certificate::Tables::per_link &&
      std::ranges::any_of(certificate.ranking, names_a_process))
    text += " `other` is the other end of the link, and `elsewhere` is any further process.";
  return text;
}

std::vector<CertificateTable> certificate_tables(const Certificate& certificate, bool with_shares) {
  std::vector<CertificateTable> tables;
  int level = 0;
  for (const Potential& potential : certificate.ranking) {
    const std::string suffix = certificate.ranking.size() == 1 ? "" : std::to_string(++level);
    CertificateTable f{{"f" + suffix, "process"}};
    CertificateTable g{{"g" + suffix, "one end of a link", "the other end"}};
    CertificateTable shares{{"share" + suffix, "an end", "beside", "becomes"}};
    for (const auto& [state, value] : potential.processes)
      f.push_back({std::to_string(value), state});
    for (const auto& [ends, value] : potential.links)
      g.push_back({std::to_string(value), ends[0], ends[1]});
    for (const auto& [key, value] : potential.shares) {
      if (with_shares) shares.push_back({std::to_string(value), key[0], key[1], key[2]});
    }
    for (CertificateTable* each : {&f, &g, &shares}) {
      std::sort(each->begin() + 1, each->end(), has_earlier_states);
      if (each->size() > 1) tables.push_back(std::move(*each));
    }
  }
  return tables;
}

std::string text_certificates(const Protocol& protocol, const Network* network,
                              const Report& report, Layout layout) {
  std::string text;
  std::vector<const Certificate*> shown;
  for (const ClaimResult& first : report.claims) {
    const Certificate* certificate = first.certificate.get();
    if (certificate == nullptr || std::ranges::count(shown, certificate) > 0) continue;
    shown.push_back(certificate);
    std::vector<std::string> users;
    for (const ClaimResult& result : report.claims) {
      if (result.certificate.get() == certificate)
        users.push_back(protocol.claims[result.claim].name);
    }
    const std::string title =
        fmt::format("== the {} for {}", certificate->ranking.size() == 1 ? "potential" : "ranking",
                    joined(users));
    text += fmt::format("\n{}\n{}", layout.style(Ink::strong, title),
                        text_certificate(*certificate, network, layout.full));
  }
  return text;
}

}  // namespace settle
