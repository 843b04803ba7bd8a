#include "tools/formats/json/certificate_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/topology/network.h"

namespace settle {
namespace {

constexpr std::array<std::string_view, 3> table_kinds{"shared", "by_degree", "per_link"};

// A row is the parts of its key, and then its value.
template <std::size_t Parts>
Json rows_json(const std::map<std::array<std::string, Parts>, std::int64_t>& table) {
  Json rows = Json::array();
  for (const auto& [key, value] : table) rows.emplace_back(key).push_back(value);
  return rows;
}

template <std::size_t Parts>
void read_rows(const Field& rows, std::map<std::array<std::string, Parts>, std::int64_t>& table) {
  for (const Field& row : rows.items()) {
    const std::vector<Field> items = row.items(Parts + 1);
    std::array<std::string, Parts> key;
    for (std::size_t i = 0; i < Parts; ++i) key[i] = items[i].text();
    if (!table.emplace(key, items.back().integer()).second) row.refuse("repeats a key");
  }
}

Json potential_json(const Potential& potential) {
  Json processes = Json::array();
  for (const auto& [state, value] : potential.processes)
    processes.push_back(Json::array({state, value}));
  return {{"processes", std::move(processes)},
          {"links", rows_json(potential.links)},
          {"shares", rows_json(potential.shares)}};
}

Potential read_potential(const Field& field) {
  Potential potential;
  std::map<std::array<std::string, 1>, std::int64_t> processes;
  read_rows(field["processes"], processes);
  for (const auto& [key, value] : processes) potential.processes[key[0]] = value;
  read_rows(field["links"], potential.links);
  read_rows(field["shares"], potential.shares);
  return potential;
}

}  // namespace

Json certificate_json(const Certificate& certificate) {
  Json json =
      with_room({{"tables", table_kinds[static_cast<std::size_t>(certificate.tables)]},
                 {"max_degree", certificate.max_degree ? Json(*certificate.max_degree) : Json()},
                 {"environment", certificate.with_environment},
                 {"bound", nullptr},
                 {"ranking", Json::array()}});
  if (const std::optional<MoveBound>& bound = certificate.bound) {
    json["bound"] = {{"per_process", bound->per_process},
                     {"per_link", bound->per_link},
                     {"constant", bound->constant},
                     {"divisor", bound->divisor}};
  }
  for (const Potential& potential : certificate.ranking)
    json["ranking"].push_back(potential_json(potential));
  return json;
}

Certificate read_certificate(const Field& field) {
  const auto* const kind = std::ranges::find(table_kinds, field["tables"].text());
  if (kind == table_kinds.end()) field["tables"].refuse("must be shared, by_degree or per_link");
  Certificate certificate{.tables = static_cast<Certificate::Tables>(kind - table_kinds.begin()),
                          .with_environment = field.flag("environment")};
  if (const std::optional<Field> degree = field.find("max_degree"))
    certificate.max_degree = static_cast<int>(degree->integer(1, Network::max_size));
  if (const std::optional<Field> bound = field.find("bound")) {
    certificate.bound = {(*bound)["per_process"].integer(0), (*bound)["per_link"].integer(0),
                         (*bound)["constant"].integer(0), (*bound)["divisor"].integer(1)};
  }
  for (const Field& potential : field["ranking"].items())
    certificate.ranking.push_back(read_potential(potential));
  return certificate;
}

}  // namespace settle
