// Resolves each name to its declaration or to a built-in.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/suggest.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/limits.h"
#include "core/language/linker/built_ins.h"
#include "core/language/linker/linker.h"

namespace settle {
namespace {

using Use = Reference::Use;

// Names that people expect, with what the language has instead.
constexpr std::pair<std::string_view, std::string_view> expectations[] = {
    {"p",
     "p is the acting process of an action; elsewhere make it an argument, or write "
     "'forall p in V: ...'"},
    {"i", "the acting process of an action is always called p"},
    {"Δ", "did you mean 'max_degree'?"},
    {"int", "a variable needs a finite type, such as 0..n"},
    {"nat", "a variable needs a finite type, such as 0..n"},
    {"integer", "a variable needs a finite type, such as 0..n"},
    {"boolean", "did you mean 'bool'?"},
    {"null", "did you mean 'none'?"},
    {"nil", "did you mean 'none'?"},
    {"len", "did you mean 'size'?"},
    {"sort", "did you mean 'sorted'?"},
    {"neighbors", "the neighbours of p are N(p), and the type of one of them is 'neighbor'"},
    {"neighbours", "the neighbours of p are N(p), and the type of one of them is 'neighbor'"},
    {"count", "write count(x in S: C), or size(S)"},
    {"sum", "write sum(x in S: E)"},
    {"any", "write 'any S' right after ':=' or 'let NAME ='"},
    {"random", "write 'random S' right after ':=' or 'let NAME ='"},
    {"always", "inside an expression, write (always P) with the parentheses around it"},
    {"possibly", "inside an expression, write (possibly P) with the parentheses around it"},
    {"eventually", "'eventually' starts a claim, and cannot be nested"},
};

bool is_built_in(std::string_view name, bool called) {
  return std::ranges::any_of(built_ins(), [&](const BuiltIn& b) {
    return b.name == name && !b.yields && (b.arity > 0) == called;
  });
}

// These give way to a name of the user's in every file, since a module may rely on its importer's.
bool is_about_faults(std::string_view name) {
  return name == "faulty" || name == "crashed" || name == "before";
}

// These give way likewise, except in a bundled file, which says what it needs of its importer.
bool is_about_trees(std::string_view name) {
  return name == "parent" || name == "children" || name == "height";
}

void check_arity(const std::string& name, const Expr& call, std::size_t arity) {
  if (call.operands.size() == arity) return;
  throw Error(
      fmt::format("'{}' takes {}, not {}", name, counted(arity, "argument"), call.operands.size()),
      call.span);
}

class Resolver {
 public:
  Resolver(const Modules& modules, LinkState& state, ErrorLog& log)
      : modules_(modules), state_(state), log_(log), protocol_(state.protocol) {}

  void run() {
    for (const auto& [name, value] : modules_.given) collect_labels(value.references);
    for (const auto& [module, references] : state_.references) collect_labels(*references);
    // A misspelt value may have chosen no module, which would cause all sorts of other errors.
    for (const auto& [name, value] : modules_.given) resolve_given(name, value);
    for (const Module& module : modules_.all) resolve_conditions(module);
    for (const Module& module : modules_.all) check_needs(module);
    for (const auto& [module, references] : state_.references) {
      for (const Reference* reference : enter(module, *references)) resolve_or_lose(*reference);
    }
    for (const Expr* name : modules_.assumed_constants) {
      if (name->kind != ExprKind::enum_constant && name->kind != ExprKind::boolean) {
        refuse_condition(*name);
      }
    }
  }

 private:
  void collect_labels(const std::vector<Reference>& references) {
    for (const Reference& reference : references) {
      if (reference.use == Use::label) labels_.insert(reference.name);
    }
  }

  void resolve_given(const std::string& name, const ParsedExpression& value) {
    try {
      const int last = static_cast<int>(modules_.all.size()) - 1;
      for (const Reference* reference : enter(last, value.references)) resolve(*reference);
    } catch (Error& error) {
      const int index = state_.values.at({name, everywhere}).index;
      const std::string fallback(text_of(state_.replaced_defaults.at(index)->span));
      const Symbol* symbol = find(state_.values, fallback);
      if (symbol != nullptr && symbol->kind == ExprKind::enum_constant) {
        const auto& constants = protocol_.enums[symbol->index].constants;
        error.hint = did_you_mean(text_of(error.span), constants);
        error.hint += fmt::format("{}{} is one of: {}", error.hint.empty() ? "" : "\n", name,
                                  joined(constants));
      }
      throw;
    }
  }

  // Reports an unknown name that a condition took for a constant.
  void resolve_conditions(const Module& module) {
    module_ = static_cast<int>(&module - modules_.all.data());
    const std::set assumed_constants(modules_.assumed_constants.begin(),
                                     modules_.assumed_constants.end());
    const auto resolve_spelt = [&](const std::vector<Reference>& references) {
      for (const Reference& reference : references) {
        if (assumed_constants.contains(reference.node.get())) resolve(reference);
      }
    };
    resolve_spelt(module.file.references);
    for (const Declaration& d : module.file.declarations) resolve_spelt(d.references);
  }

  void check_needs(const Module& module) {
    module_ = everywhere;
    for (const Need& need : module.file.needs) {
      bool named = false;
      bool met = false;
      for (const Symbols* symbols : {&state_.values, &state_.fields, &state_.procedures}) {
        const Symbol* symbol = find(*symbols, need.name);
        named = named || symbol != nullptr;
        met = met || (symbol != nullptr && symbol->arity == need.arity);
      }
      if (met || log_.is_lost(need.name)) continue;
      std::vector<std::string> all;
      for (const Need& other : module.file.needs) all.emplace_back(text_of(other.span));
      const std::string hint =
          named ? "the one that is declared has another number of arguments"
                : "declare it in the protocol; the module needs all of: " + joined(all);
      const std::string& name = module.file.name;
      log_.report(
          Error(fmt::format("{} needs {}", name.empty() ? "this file" : "the module '" + name + "'",
                            text_of(need.span)),
                module.imported_at.source ? module.imported_at : need.span, hint));
      log_.lose_name(need.name);
    }
  }

  const Symbol* find(const Symbols& symbols, const std::string& name) const {
    auto found = symbols.find({name, module_});
    if (found == symbols.end()) found = symbols.find({name, everywhere});
    return found == symbols.end() ? nullptr : &found->second;
  }

  // The user's meaning of a name, if it has one here. It hides a built-in only where both take
  // arguments or neither does, and only in the files that declare, import or need it.
  const Symbol* find_value(const Reference& reference) const {
    const Symbol* symbol = find(state_.values, reference.name);
    const bool called = !reference.node->operands.empty();
    const Module& module = modules_.all[module_];
    const bool has_two_meanings = is_about_trees(reference.name)
                                      ? called && is_bundled(*module.file.source)
                                      : is_built_in(reference.name, called);
    if (symbol == nullptr || !has_two_meanings) return symbol;
    if (is_about_faults(reference.name) && symbol->arity > 0) return symbol;
    const bool in_sight = module.sees.contains(symbol->module) ||
                          std::ranges::count(module.file.needs, reference.name, &Need::name) > 0;
    return in_sight && (symbol->arity > 0) == called ? symbol : nullptr;
  }

  // Turns to that module, and returns its references less those that name an action.
  std::vector<const Reference*> enter(int module, const std::vector<Reference>& references) {
    module_ = module;
    std::set<const Expr*> actions;
    for (const Reference& reference : references) {
      const bool names_action = reference.use == Use::call &&
                                reference.node->operands.size() == 2 &&
                                (reference.name == "enabled" || reference.name == "moved");
      if (names_action && find_value(reference) == nullptr) {
        actions.insert(reference.node->operands[1].get());
      }
    }
    std::vector<const Reference*> others;
    for (const Reference& reference : references) {
      if (!actions.contains(reference.node.get())) others.push_back(&reference);
    }
    return others;
  }

  // A use of a name that is wrong or lost becomes `none`, with the index or the range around it.
  void resolve_or_lose(const Reference& reference) {
    const bool is_lost = log_.is_lost(reference.name);
    try {
      if (!is_lost || find(symbols_for(reference), reference.name)) return resolve(reference);
    } catch (const Error& error) {
      if (!is_lost) log_.report(error);
    }
    for (Expr* node : {reference.node.get(), reference.indexed.get(), reference.range.get()}) {
      if (node == nullptr) continue;
      log_.lose_text(node->span);
      *node = {ExprKind::none, node->span};
    }
  }

  const Symbols& symbols_for(const Reference& reference) const {
    if (reference.use == Use::field || reference.use == Use::label) return state_.fields;
    return reference.use == Use::statement ? state_.procedures : state_.values;
  }

  void resolve(const Reference& reference) {
    if (!resolved_.insert(&reference).second) return;
    if (reference.use == Use::full) return link_full(reference);
    const bool is_value = reference.use == Use::value || reference.use == Use::call;
    const Symbol* symbol =
        is_value ? find_value(reference) : find(symbols_for(reference), reference.name);
    const bool is_array = !is_value && reference.use != Use::statement && symbol != nullptr &&
                          protocol_.variables[symbol->index].indices;
    if (reference.use == Use::label) {
      if (!is_array) return;
      throw Error(
          fmt::format("the field '{}' has the name of an array or a channel", reference.name),
          reference.span, "give it another name");
    }
    if (reference.use == Use::field && labels_.contains(reference.name) && !is_array)
      return link_tuple_field(reference, symbol);
    if (symbol == nullptr) return is_value ? link_built_in(reference) : refuse_unknown(reference);
    if (reference.use != Use::field) check_arity(reference.name, *reference.node, symbol->arity);
    link(reference, *symbol);
  }

  void link(const Reference& reference, const Symbol& symbol) {
    Expr& node = *reference.node;
    node.index = symbol.index;
    node.number = symbol.ordinal;
    node.kind = symbol.kind;
    if (node.kind == ExprKind::enum_constant && reference.range) list_constants(*reference.range);
    if (node.kind != ExprKind::field && node.kind != ExprKind::global) return;
    const Variable& variable = protocol_.variables[symbol.index];
    if (!variable.indices) return;
    if (!reference.indexed) {
      throw Error(fmt::format("'{}' is an array, and needs an index", variable.name), node.span,
                  fmt::format("write {}[...]", text_of(node.span)));
    }
    absorb_index(reference);
  }

  // For now it is the variable of that name, if there is one, and otherwise the first item.
  void link_tuple_field(const Reference& reference, const Symbol* variable) {
    Expr& node = *reference.node;
    node.names = {reference.name};
    state_.maybe_tuple_fields.push_back(reference.node);
    if (variable != nullptr) return link(reference, *variable);
    node.kind = ExprKind::item;
    node.operands.push_back(make_integer(0, reference.span));
  }

  // Each `full` calls a definition of its own, so that an error in it has the place of the call.
  void link_full(const Reference& reference) {
    const Symbol* symbol = find(state_.fields, reference.name);
    if (symbol == nullptr || protocol_.variables[symbol->index].purpose != Purpose::channel)
      throw Error(fmt::format("'{}' is not a channel", reference.name), reference.span);
    const Span& span = reference.node->span;
    const ExprPtr messages =
        make_expr(ExprKind::field, span, {make_local(0, span), make_local(1, span)}, symbol->index);
    const ExprPtr& capacity = protocol_.variables[symbol->index].type.expr;
    const ExprPtr most = define_and_call(protocol_, {{"", span}, 1, capacity});
    const ExprPtr size = make_expr(ExprKind::size, span, {messages});
    const ExprPtr is_full = make_expr(ExprKind::greater_equal, span, {size, most});
    reference.node->index = static_cast<int>(protocol_.definitions.size());
    protocol_.definitions.push_back({{"", span}, 2, is_full, nullptr, symbol->index});
  }

  // Turns a range between two constants of one enum into a set.
  void list_constants(Expr& range) {
    Expr constant = *range.operands[0];
    const Expr last = *range.operands[1];
    if (constant.kind != ExprKind::enum_constant || constant.index != last.index) return;
    count_terms(std::max<std::int64_t>(last.number - constant.number, 0), range.span);
    range.kind = ExprKind::set;
    range.operands.clear();
    for (; constant.number <= last.number; ++constant.number) {
      range.operands.push_back(std::make_shared<Expr>(constant));
    }
  }

  // Turns item(node, i) into the node with i as its last operand.
  static void absorb_index(const Reference& reference) {
    if (reference.indexed->operands.size() > 2) {
      throw Error(fmt::format("'{}' is not a list, so its index takes no default", reference.name),
                  reference.indexed->operands[2]->span, "test the index with 'if'");
    }
    Expr entry = *reference.node;
    entry.span = reference.indexed->span;
    entry.operands.push_back(reference.indexed->operands[1]);
    *reference.indexed = std::move(entry);
  }

  bool is_on_trees() const {
    return log_.is_lost("topology") ||
           std::ranges::any_of(protocol_.topologies, [](const auto& declared) {
             return declared.first == Topology::tree;
           });
  }

  const BuiltIn& find_built_in(const Reference& reference) const {
    // On a tree, height(p) may stand beside a variable p.height.
    const bool is_hidden = find(state_.fields, reference.name) != nullptr &&
                           !(is_about_trees(reference.name) && is_on_trees());
    std::string usages;
    for (const BuiltIn& built_in : built_ins()) {
      if (built_in.name != reference.name || (built_in.yields && is_hidden)) continue;
      if (built_in.arity == static_cast<int>(reference.node->operands.size())) return built_in;
      usages += fmt::format("{} {}", usages.empty() ? "write" : " or", built_in.usage);
    }
    if (usages.empty() || (reference.use == Use::value && find(state_.fields, reference.name))) {
      refuse_unknown(reference);
    }
    throw Error(fmt::format("'{}' has the wrong number of arguments", reference.name),
                reference.node->span, usages);
  }

  void link_built_in(const Reference& reference) {
    const BuiltIn& built_in = find_built_in(reference);
    Expr& node = *reference.node;
    node.kind = built_in.kind;
    node.index = static_cast<int>(built_in.function);
    if (built_in.name == "true") {
      node.number = 1;
    } else if (built_in.name == "bool") {
      node.operands = {make_boolean(false, node.span), make_boolean(true, node.span)};
    } else if (built_in.name == "neighbor") {
      const std::optional<int> self = find_local(reference.locals, "p");
      if (!self) throw Error("'neighbor' means N(p), and there is no p here", node.span);
      node.operands = {make_local(*self, node.span)};
    } else if (built_in.name == "V" && reference.indexed) {
      node.index = static_cast<int>(GraphFunction::process_at);
      absorb_index(reference);
    } else if (is_about_trees(built_in.name) && !is_on_trees()) {
      throw Error(fmt::format("'{}' has a meaning only on a tree", built_in.name), node.span,
                  "declare 'topology tree'");
    } else if (node.kind == ExprKind::legitimate && !protocol_.legitimate) {
      throw Error("the protocol does not say what is legitimate", node.span,
                  "declare it: 'legitimate: COND'");
    } else if (node.kind == ExprKind::enabled || node.kind == ExprKind::moved) {
      node.index = any_program_action;
      if (built_in.arity == 2) link_action(node);
    }
  }

  // After a cross-over composition, several actions perform the one that is named.
  void link_action(Expr& node) {
    const Expr& named = *node.operands[1];
    std::vector<ExprPtr> operands{node.operands[0]};
    Span span = named.span;
    if (named.kind == ExprKind::call && !named.operands.empty()) {
      operands.insert(operands.end(), named.operands.begin(), named.operands.end());
      span.end = span.begin + static_cast<std::uint32_t>(text_of(span).find_first_of("( \t\r\n#"));
    }
    const std::string name(text_of(span));
    const auto found = state_.performers.find(name);
    if (found == state_.performers.end()) {
      throw Error(fmt::format("no action is named '{}'", name), span,
                  did_you_mean(name, names_in(state_.performers)));
    }
    count_terms(std::ssize(found->second) - 1, span);
    std::vector<ExprPtr> cases;
    for (const int action : found->second) {
      if (operands.size() > 1) check_arity(name, named, protocol_.actions[action].binders.size());
      cases.push_back(make_expr(node.kind, node.span, operands, action));
    }
    node = *join_all(ExprKind::logical_or, cases);
  }

  void count_terms(std::int64_t more, const Span& span) {
    if ((terms_ += more) <= language_limits::terms) return;
    throw Error(fmt::format("ranges of constants and names of composed actions are written out to "
                            "more than the limit of {} terms",
                            language_limits::terms),
                span);
  }

  // Papers let the statements use a name that an `exists` of the guard binds.
  std::string bound_in_guard(const Reference& reference) const {
    const Span& use = reference.span;
    const auto around = std::ranges::find_if(protocol_.actions, [&](const Action& action) {
      return action.span.source == use.source && action.span.begin < use.begin &&
             std::ranges::any_of(
                 action.body,
                 [&](const Statement& statement) {
                   return statement.span.begin <= use.begin && use.end <= statement.span.end;
                 });
    });
    if (around == protocol_.actions.end()) return {};
    for (std::vector<const Expr*> open{around->guard.get()}; !open.empty();) {
      const Expr& part = *open.back();
      open.pop_back();
      for (const ExprPtr& operand : part.operands) open.push_back(operand.get());
      if (part.kind != ExprKind::exists || part.operands[0]->kind == ExprKind::deliverable)
        continue;
      const Span& set = part.operands[0]->span;
      const Span binder{part.span.source, part.span.begin, std::max(set.begin, part.span.begin)};
      if (text_of(binder).find(reference.name + " ") == std::string_view::npos) continue;
      return fmt::format(
          "`exists` binds {0} only inside the guard. Write an action for each {2}: "
          "action {1}({0} in {3}): ... -> ...",
          reference.name, around->name, text_of(set).starts_with("N(") ? "neighbour" : "value",
          text_of(set));
    }
    return {};
  }

  // What the name is, if it is declared as something that cannot stand here.
  std::string other_meaning(const Reference& reference) const {
    const std::string& name = reference.name;
    if (reference.use == Use::field) {
      const Symbol* value = find(state_.values, name);
      if (value != nullptr && value->kind == ExprKind::global) {
        return fmt::format("'{}' is global: write it without a process", name);
      }
      const bool is_function = value != nullptr ? value->arity == 1 : is_built_in(name, true);
      return is_function ? fmt::format("did you mean '{}(...)'?", name) : "";
    }
    if (find(state_.fields, name)) return fmt::format("each process has its own: write p.{}", name);
    if (find(state_.procedures, name)) return "it is a statement, and has no value";
    if (find(state_.values, name)) return "it is not a statement";
    if (find_local(reference.locals, name)) return "it is a local value, and takes no arguments";
    if (std::string advice = bound_in_guard(reference); !advice.empty()) return advice;
    for (const auto& [expected, advice] : expectations) {
      if (name == expected) return std::string(advice);
    }
    for (const auto& [key, symbol] : state_.values) {
      if (key.first == name) return fmt::format("it is private to {}", symbol.span.source->name);
    }
    return {};
  }

  [[noreturn]] void refuse_unknown(const Reference& reference) const {
    const bool is_field = reference.use == Use::field;
    const bool is_statement = reference.use == Use::statement;
    std::vector<std::string> known;
    for (const auto& [key, symbol] : symbols_for(reference)) {
      if (key.second == everywhere || key.second == module_) known.push_back(key.first);
    }
    if (is_statement) known.emplace_back("skip");
    if (is_field) known.insert(known.end(), labels_.begin(), labels_.end());
    if (!is_field && !is_statement) {
      for (Locals local = reference.locals; local; local = local->outer)
        known.push_back(local->name);
      for (const BuiltIn& built_in : built_ins()) known.emplace_back(built_in.name);
      known.insert(known.end(), {"count", "sum", "not"});
    }
    std::string hint = other_meaning(reference);
    if (hint.empty()) hint = did_you_mean(reference.name, known);
    const char* after_dot = labels_.empty() ? "variable" : "variable or field";
    const char* what = is_field ? after_dot : is_statement ? "statement" : "name";
    throw Error(fmt::format("unknown {} '{}'", what, reference.name), reference.span, hint);
  }

  const Modules& modules_;
  LinkState& state_;
  ErrorLog& log_;
  Protocol& protocol_;
  int module_ = everywhere;  // the module whose names are being resolved
  std::set<const Reference*> resolved_;
  std::set<std::string> labels_;  // the names of the fields of all tuples
  std::int64_t terms_ = 0;        // how many nodes the resolver has made
};

}  // namespace

void resolve_names(const Modules& modules, LinkState& state, ErrorLog& log) {
  Resolver(modules, state, log).run();
  finish_statements(state.protocol, log);
}

}  // namespace settle
