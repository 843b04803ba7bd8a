// Keeps the names that come with a file's lemmas out of the way of its importers. So a file can
// gain lemmas, and every file that imports it still loads and means what it did.
#include <algorithm>
#include <utility>

#include "core/language/linker/linker.h"

namespace settle {
namespace {

bool is_lemma(const Declaration& declaration) {
  const auto* claim = std::get_if<Claim>(&declaration.what);
  return claim != nullptr && claim->lemma;
}

bool is_definition(const Declaration& declaration) {
  return std::holds_alternative<Definition>(declaration.what);
}

using Uses = std::vector<const std::vector<Reference>*>;

// The definitions that are used there, directly or through each other.
std::set<const Declaration*> definitions_in(
    Uses open, const std::multimap<std::string, const Declaration*>& definitions) {
  std::set<const Declaration*> used;
  while (!open.empty()) {
    const std::vector<Reference>& references = *open.back();
    open.pop_back();
    for (const Reference& reference : references) {
      if (reference.use != Reference::Use::value && reference.use != Reference::Use::call) continue;
      for (auto [named, end] = definitions.equal_range(reference.name); named != end; ++named) {
        if (used.insert(named->second).second) open.push_back(&named->second->references);
      }
    }
  }
  return used;
}

// The lemmas of a module, and those of its definitions that nothing else in it or in its imports
// uses.
std::set<const Declaration*> auxiliaries_of(const Module& module, const Modules& modules) {
  std::multimap<std::string, const Declaration*> definitions;
  std::set<const Declaration*> found;
  Uses in_lemmas;
  for (const Declaration& d : module.file.declarations) {
    if (is_definition(d)) definitions.emplace(d.named().name, &d);
    if (!is_lemma(d)) continue;
    found.insert(&d);
    in_lemmas.push_back(&d.references);
  }
  if (found.empty()) return found;
  found.merge(definitions_in(std::move(in_lemmas), definitions));
  Uses elsewhere;
  for (const int seen : module.sees) {
    const ParsedFile& file = modules.all[seen].file;
    elsewhere.push_back(&file.references);
    for (const Declaration& d : file.declarations) {
      if (!found.contains(&d) || (d.overrides && is_definition(d)))
        elsewhere.push_back(&d.references);
    }
  }
  for (const Declaration* used : definitions_in(std::move(elsewhere), definitions))
    found.erase(used);
  return found;
}

// A declaration of a name that importers see.
struct Bearer {
  const Declaration* declaration;
  int module;
  bool is_auxiliary;
};

// By name, and by whether that is the name of a claim. Each list is in the order of the modules.
std::map<std::pair<std::string, bool>, std::vector<Bearer>> bearers_of_names(
    const Modules& modules) {
  std::map<std::pair<std::string, bool>, std::vector<Bearer>> bearers;
  for (int m = 0; m < std::ssize(modules.all); ++m) {
    const std::set<const Declaration*> auxiliaries = auxiliaries_of(modules.all[m], modules);
    for (const Declaration& d : modules.all[m].file.declarations) {
      const auto* variable = std::get_if<Variable>(&d.what);
      const bool is_claim = std::holds_alternative<Claim>(d.what);
      const bool is_value = is_definition(d) || std::holds_alternative<Parameter>(d.what) ||
                            std::holds_alternative<Enum>(d.what) ||
                            (variable != nullptr && variable->global);
      if (d.is_private || (!is_claim && !is_value)) continue;
      bearers[{d.named().name, is_claim}].push_back({&d, m, auxiliaries.contains(&d)});
      for (const Named& constant : d.constants)
        bearers[{constant.name, false}].push_back({&d, m, false});
    }
  }
  return bearers;
}

}  // namespace

std::map<const Declaration*, Displaced> find_displaced(const Modules& modules) {
  const auto sees = [&](int module, int other) { return modules.all[module].sees.contains(other); };
  std::map<const Declaration*, Displaced> displaced;
  for (const auto& named : bearers_of_names(modules)) {
    const std::vector<Bearer>& bearers = named.second;
    for (const Bearer& bearer : bearers) {
      if (!bearer.is_auxiliary || bearer.declaration->overrides) continue;
      // Of two auxiliaries, the later one keeps the name.
      std::set<int> rivals;
      for (const Bearer& other : bearers) {
        if (!other.declaration->overrides && !sees(bearer.module, other.module) &&
            (!other.is_auxiliary || other.module > bearer.module))
          rivals.insert(other.module);
      }
      if (rivals.empty()) continue;
      Displaced place{bearer.module};
      for (int m = bearer.module; m < std::ssize(modules.all); ++m) {
        const auto is_seen = [&](int rival) { return sees(m, rival); };
        if (sees(m, bearer.module) && std::ranges::none_of(rivals, is_seen))
          place.seen_in.insert(m);
      }
      for (const Bearer& version : bearers) {
        if (place.seen_in.contains(version.module)) displaced.emplace(version.declaration, place);
      }
    }
  }
  return displaced;
}

}  // namespace settle
