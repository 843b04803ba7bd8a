// Merges the modules into one flat set of declarations.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/suggest.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/linker/linker.h"

namespace settle {
namespace {

// In the order of Declaration::what.
constexpr const char* kind_names[] = {"enum",   "parameter", "variable", "definition", "statement",
                                      "action", "property",  "measure",  "predicate"};

struct ModuleDeclaration {
  const Declaration* declaration;
  int module;
};

bool is_override(const ModuleDeclaration& version) { return version.declaration->overrides; }

std::string place_of(const Span& span) {
  return fmt::format("line {} of {}", line_number(span), span.source->name);
}

Error duplicate(const Named& second, const Span& first, bool can_override) {
  return Error(fmt::format("'{}' is declared twice", second.name), second.span,
               fmt::format("the first is on {}{}", place_of(first),
                           can_override ? "; write 'override' to replace it" : ""));
}

// The last override says whether a claim is a property, a query or a lemma.
Claim with_keyword_of(const Declaration& last, Claim claim) {
  claim.query = std::get<Claim>(last.what).query;
  claim.lemma = std::get<Claim>(last.what).lemma;
  return claim;
}

class Merger {
 public:
  Merger(const Modules& modules, ErrorLog& log)
      : modules_(modules),
        log_(log),
        protocol_(state_.protocol),
        displaced_(find_displaced(modules)) {}

  LinkState run() {
    protocol_.name = modules_.all[modules_.main].file.name;
    protocol_.sources = modules_.sources;
    protocol_.imports = modules_.imports;
    std::vector<ModuleDeclaration> originals;
    for (int m = 0; m < static_cast<int>(modules_.all.size()); ++m) {
      add_settings(m);
      for (const Declaration& declaration : modules_.all[m].file.declarations) {
        versions_[key_of({&declaration, m})].push_back({&declaration, m});
        if (!declaration.overrides) originals.push_back({&declaration, m});
      }
    }
    const bool has_legitimacy =
        log_.is_lost("legitimate") || std::ranges::any_of(originals, [](ModuleDeclaration p) {
          return std::holds_alternative<Legitimacy>(p.declaration->what);
        });
    for (const auto& [key, versions] : versions_) {
      const bool is_given = key == key_of_claim("closure") || key == key_of_claim("convergence");
      if (log_.attempt([&] { check_versions(versions, has_legitimacy && is_given); })) continue;
      clashing_.insert(key);
      if (std::ranges::all_of(versions, is_override)) log_.lose_name(std::get<1>(key));
    }
    for (const ModuleDeclaration& original : originals) add(original);
    initial_.insert(initial_.end(), must_fit_.begin(), must_fit_.end());
    if (!initial_.empty()) protocol_.initial = join_all(ExprKind::logical_and, initial_);
    if (legitimacy_ != nullptr) add_stabilization(*legitimacy_);
    if (daemon_) protocol_.daemon = *daemon_;
    give_parameters();
    return std::move(state_);
  }

 private:
  using Key = std::tuple<std::size_t, std::string, int>;

  Key key_of(const ModuleDeclaration& placed) const {
    const Declaration& d = *placed.declaration;
    if (displaced_.contains(&d)) return {d.what.index(), d.named().name, displaced_.at(&d).module};
    return {d.what.index(), d.named().name, d.is_private ? placed.module : everywhere};
  }

  static Key key_of_claim(const std::string& name) {
    return {Declaration{Claim()}.what.index(), name, everywhere};
  }

  void add_settings(int module) {
    const ParsedFile& file = modules_.all[module].file;
    const auto append = [](auto& to, const auto& from) {
      to.insert(to.end(), from.begin(), from.end());
    };
    append(protocol_.topologies, file.topologies);
    append(protocol_.requirements, file.requirements);
    append(initial_, file.initial);
    if (file.daemon) daemon_ = file.daemon;
    if (file.faults) protocol_.faults = *file.faults;
    state_.references.emplace_back(module, &file.references);
  }

  // A name must have exactly one declaration without `override`, unless `legitimate` declares it.
  // The file of its last override must import the files of the other overrides.
  void check_versions(const std::vector<ModuleDeclaration>& versions, bool is_given) const {
    const ModuleDeclaration* original = nullptr;
    for (std::size_t i = 0; i < versions.size(); ++i) {
      const Named& name = versions[i].declaration->named();
      if (i > 0 && versions[i - 1].module == versions[i].module) {
        throw duplicate(name, versions[i - 1].declaration->named().span, false);
      }
      if (versions[i].declaration->overrides) continue;
      if (original != nullptr) throw duplicate(name, original->declaration->named().span, true);
      original = &versions[i];
    }
    if (original == nullptr && !is_given) refuse_lone_override(*versions.front().declaration);
    const ModuleDeclaration& last = winner(versions);
    for (const ModuleDeclaration& other : versions) {
      if (&other == original || modules_.all[last.module].sees.contains(other.module)) continue;
      const Named& name = last.declaration->named();
      throw Error(fmt::format("two modules override '{}'", name.name), name.span,
                  fmt::format("the other is on {}; override it once more where both are imported",
                              place_of(other.declaration->named().span)));
    }
  }

  static const ModuleDeclaration& winner(const std::vector<ModuleDeclaration>& versions) {
    const auto last = std::find_if(versions.rbegin(), versions.rend(), is_override);
    return last == versions.rend() ? versions.front() : *last;
  }

  [[noreturn]] void refuse_lone_override(const Declaration& declaration) const {
    std::vector<std::string> known;
    for (const auto& [key, versions] : versions_) {
      if (std::get<0>(key) == declaration.what.index()) known.push_back(std::get<1>(key));
    }
    const Named& name = declaration.named();
    throw Error(fmt::format("no imported {} is named '{}', so there is nothing to override",
                            kind_names[declaration.what.index()], name.name),
                name.span, did_you_mean(name.name, known));
  }

  // An override takes the place of its original, in the order and in the layers.
  void add(const ModuleDeclaration& original) {
    const Key key = key_of(original);
    auto versions = clashing_.contains(key) ? std::vector{original} : versions_.at(key);
    const Declaration& last = *winner(versions).declaration;
    std::erase_if(versions,
                  [](const ModuleDeclaration& version) { return version.declaration->keeps_text; });
    const ModuleDeclaration& chosen = winner(versions);
    const Declaration& d = *chosen.declaration;
    state_.references.emplace_back(chosen.module, &d.references);
    const auto displaced = displaced_.find(original.declaration);
    const std::set<int> seen_in = displaced != displaced_.end()
                                      ? displaced->second.seen_in
                                      : std::set{d.is_private ? chosen.module : everywhere};
    const auto enter = [&](Symbols& symbols, const Named& name, Symbol symbol) {
      symbol.module = original.module;
      symbol.span = name.span;
      for (const int module : seen_in) {
        // A module's private name hides a displaced one, as it does any other.
        if (displaced != displaced_.end() && has_private(module, name.name)) continue;
        const auto [entry, added] = symbols.emplace(std::pair(name.name, module), symbol);
        if (!added) log_.report(duplicate(name, entry->second.span, false));
      }
    };
    const auto declare = [&](Symbols& symbols, ExprKind kind, auto& list, const auto& item,
                             int arity = 0) {
      enter(symbols, item, {.kind = kind, .index = static_cast<int>(list.size()), .arity = arity});
      list.push_back(item);
    };
    if (const auto* enumeration = std::get_if<Enum>(&d.what)) {
      const auto index = static_cast<int>(protocol_.enums.size());
      declare(state_.values, ExprKind::enum_set, protocol_.enums, *enumeration);
      for (int i = 0; i < std::ssize(d.constants); ++i)
        enter(state_.values, d.constants[i], {ExprKind::enum_constant, index, i});
    } else if (const auto* parameter = std::get_if<Parameter>(&d.what)) {
      declare(state_.values, ExprKind::parameter, protocol_.parameters, *parameter);
    } else if (const auto* variable = std::get_if<Variable>(&d.what)) {
      declare(variable->global ? state_.values : state_.fields,
              variable->global ? ExprKind::global : ExprKind::field, protocol_.variables,
              *variable);
      if (d.first_value) {
        initial_.push_back(at_every_owner(*variable, d.first_value->starts_at));
        must_fit_.push_back(at_every_owner(*variable, d.first_value->must_fit));
      }
    } else if (const auto* definition = std::get_if<Definition>(&d.what)) {
      declare(state_.values, ExprKind::call, protocol_.definitions, *definition, definition->arity);
    } else if (const auto* procedure = std::get_if<Procedure>(&d.what)) {
      declare(state_.procedures, ExprKind::call, protocol_.procedures, *procedure,
              procedure->arity);
    } else if (const auto* action = std::get_if<Action>(&d.what)) {
      state_.rules.push_back({*action, {original.module}, {action->name}, d.numbered});
      if (action->interaction) protocol_.daemon = {DaemonKind::central, Fairness::global};
    } else if (const auto* claim = std::get_if<Claim>(&d.what)) {
      protocol_.claims.push_back(with_keyword_of(last, *claim));
      if (displaced != displaced_.end())
        protocol_.claims.back().name.insert(0, modules_.all[original.module].file.name + ".");
    } else if (const auto* measure = std::get_if<Measure>(&d.what)) {
      protocol_.measures.push_back(*measure);
    } else {
      legitimacy_ = &std::get<Legitimacy>(d.what);
    }
  }

  bool has_private(int module, const std::string& name) const {
    return std::ranges::any_of(modules_.all[module].file.declarations, [&](const Declaration& d) {
      return d.is_private && std::holds_alternative<Definition>(d.what) && d.named().name == name;
    });
  }

  static ExprPtr at_every_owner(const Variable& variable, const ExprPtr& condition) {
    if (variable.global) return condition;
    const ExprPtr processes = make_graph(GraphFunction::processes, condition->span);
    return make_expr(ExprKind::forall, condition->span, {processes, condition});
  }

  // A claim that `legitimate` declares, with its overrides applied.
  Claim overridden(Claim claim) {
    const auto found = versions_.find(key_of_claim(claim.name));
    if (found == versions_.end()) return claim;
    for (auto version = found->second.rbegin(); version != found->second.rend(); ++version) {
      if (version->declaration->keeps_text) continue;
      claim = std::get<Claim>(version->declaration->what);
      state_.references.emplace_back(version->module, &version->declaration->references);
      break;
    }
    return with_keyword_of(*found->second.back().declaration, std::move(claim));
  }

  // Adds the claims and measures that `legitimate` declares.
  void add_stabilization(const Legitimacy& legitimacy) {
    const Span& span = legitimacy.span;
    protocol_.legitimate = legitimacy.condition;
    const ExprPtr legitimate = make_expr(ExprKind::legitimate, span);
    for (const Claim& claim : protocol_.claims) {
      if (claim.name != "closure" && claim.name != "convergence") continue;
      log_.report(Error(fmt::format("'legitimate' already gives the property '{}'", claim.name),
                        claim.span, "choose another name, or write 'override' to replace it"));
    }
    const Claim closure{{"closure", span}, false, {}, Form::closed, legitimate};
    Claim convergence{{"convergence", span}, false, {}, Form::eventually, nullptr, legitimate};
    convergence.scope.almost_surely = legitimacy.almost_surely;
    protocol_.claims.insert(protocol_.claims.begin(),
                            {overridden(closure), overridden(convergence)});

    std::vector<Measure> built_in{
        {{"steps", span}, {}, MeasureKind::worst_case, Unit::steps, legitimate},
        {{"moves", span}, {}, MeasureKind::worst_case, Unit::moves, legitimate},
        {{"rounds", span}, {}, MeasureKind::worst_case, Unit::rounds, legitimate},
        {{"expected-steps", span}, {}, MeasureKind::expected, Unit::steps, legitimate},
        {{"expected-moves", span}, {}, MeasureKind::expected, Unit::moves, legitimate},
        {{"expected-rounds", span}, {}, MeasureKind::expected, Unit::rounds, legitimate}};
    for (const Measure& declared : protocol_.measures) {
      std::erase_if(built_in, [&](const Measure& m) { return m.name == declared.name; });
    }
    protocol_.measures.insert(protocol_.measures.begin(), built_in.begin(), built_in.end());
  }

  void give_parameters() {
    for (const auto& [name, value] : modules_.given) {
      const auto found = state_.values.find({name, everywhere});
      if (found == state_.values.end() || found->second.kind != ExprKind::parameter) {
        if (log_.is_lost(name)) throw ErrorLog::GiveUp();
        refuse_parameter(name);
      }
      const int index = found->second.index;
      state_.replaced_defaults[index] =
          std::exchange(protocol_.parameters[index].value, value.expr);
    }
    for (const Parameter& parameter : protocol_.parameters) {
      const auto used = modules_.deciding_parameters.find(parameter.name);
      if (used == modules_.deciding_parameters.end() || used->second == parameter.value) continue;
      throw Error(fmt::format("'{}' is overridden after it has chosen a module", parameter.name),
                  parameter.span, "override it in a file that imports the one with the condition");
    }
  }

  [[noreturn]] void refuse_parameter(const std::string& name) const {
    std::vector<std::string> known;
    for (const Parameter& parameter : protocol_.parameters) known.push_back(parameter.name);
    const std::string meant = did_you_mean(name, known);
    throw Error(fmt::format("the protocol '{}' has no parameter '{}'", protocol_.name, name), {},
                meant.empty() && !known.empty() ? "its parameters are: " + joined(known) : meant);
  }

  const Modules& modules_;
  ErrorLog& log_;
  LinkState state_;
  Protocol& protocol_;
  std::map<const Declaration*, Displaced> displaced_;
  std::map<Key, std::vector<ModuleDeclaration>> versions_;
  std::set<Key> clashing_;  // their versions have an error, so each original stands for itself
  std::vector<ExprPtr> initial_;
  std::vector<ExprPtr> must_fit_;
  const Legitimacy* legitimacy_ = nullptr;
  std::optional<Daemon> daemon_;
};

}  // namespace

LinkState merge_modules(const Modules& modules, ErrorLog& log) {
  return Merger(modules, log).run();
}

}  // namespace settle
