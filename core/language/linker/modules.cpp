// Finds, reads and orders the files of a protocol.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/language/build.h"
#include "core/language/limits.h"
#include "core/language/linker/linker.h"

namespace settle {
namespace {

bool is_name(const Expr& expr) { return expr.kind == ExprKind::call && expr.operands.empty(); }

class Loader {
 public:
  Loader(const FindSource& find, const Amendments& amendments, ErrorLog& log)
      : find_(find), log_(log) {
    for (const auto& [name, text] : amendments.parameters) {
      result_.given.emplace(name, parse_expression({"-p " + name, text}, "value"));
    }
  }

  Modules run(const Source& main, const std::vector<Source>& amendments) {
    std::vector<ParsedFile> fragments;
    for (const Source& source : amendments)
      fragments.push_back(parse_file(source, log_, /*has_header=*/false));
    for (auto it = fragments.rbegin(); it != fragments.rend(); ++it) note_parameters(*it);
    result_.main = load(main, {});
    const ParsedFile& file = result_.all[result_.main].file;
    if (file.is_module && log_.collects()) {
      // A module is checked alone, so what it leaves to its importer may be anything.
      for (const Module& module : result_.all) {
        for (const Need& need : module.file.needs) log_.lose_name(need.name);
      }
    } else if (file.is_module) {
      throw Error(fmt::format("'{}' is a module, not a protocol", file.name), file.span,
                  fmt::format("write a protocol that has the line 'import {}'", file.name));
    }
    for (ParsedFile& fragment : fragments) {
      Module module{std::move(fragment)};
      module.sees = result_.all.back().sees;
      add(std::move(module));
    }
    return std::move(result_);
  }

 private:
  // A copy of a file, such as that of a bundled module beside the user's protocol, is the same
  // module as long as its imports are the same too.
  bool is_loaded_as(const Source& source, int module) {
    const Source& loaded = *result_.all[module].file.source;
    if (source.name == loaded.name) return true;
    if (source.text != loaded.text) return false;
    const auto [known, fresh] = copies_.try_emplace({source.name, module}, true);
    if (!fresh) return known->second;
    return known->second = std::ranges::all_of(followed_[loaded.name], [&](const auto& import) {
             const std::optional<Source> found = find_(source, import.first);
             return !found || is_loaded_as(*found, import.second);
           });
  }

  int load(const Source& source, const Span& imported_at) {
    for (int i = 0; i < std::ssize(result_.all); ++i) {
      if (is_loaded_as(source, i)) return i;
    }
    refuse_cycle(source, imported_at);
    ParsedFile file = parse_file(source, log_);
    bytes_ += source.text.size();
    if (result_.sources.size() == language_limits::files || bytes_ > language_limits::total_bytes) {
      throw Error(fmt::format("the imports exceed the limit of {} files or {} MiB in all",
                              language_limits::files, language_limits::total_bytes >> 20),
                  imported_at);
    }
    result_.sources.push_back(file.source);
    return add({std::move(file), imported_at});
  }

  void refuse_cycle(const Source& source, const Span& imported_at) const {
    std::string cycle;
    for (const Source* open : open_) {
      if (!cycle.empty() || open->name == source.name) cycle += open->name + " -> ";
    }
    if (!cycle.empty())
      throw Error("the imports form a cycle: " + cycle + source.name, imported_at);
  }

  int add(Module module) {
    ParsedFile& file = module.file;
    note_parameters(file);
    open_.push_back(file.source.get());
    // The plain imports go first, since they may declare what the conditions read.
    std::ranges::stable_partition(file.imports, [](const Import& one) { return !one.condition; });
    for (const Import& import : file.imports) {
      if (decide(import.condition)) follow(import, module);
    }
    open_.pop_back();
    std::erase_if(file.compositions, [&](const Composition& c) { return !decide(c.condition); });
    const auto index = static_cast<int>(result_.all.size());
    for (const int seen : module.sees) module.layers.emplace(result_.all[seen].file.name, seen);
    module.layers[file.name] = index;
    module.sees.insert(index);
    result_.all.push_back(std::move(module));
    return index;
  }

  int module_for(const Import& import, const Source& from) {
    const std::map<std::string, int>& known = followed_[from.name];
    if (const auto again = known.find(import.name); again != known.end()) return again->second;
    const std::optional<Source> found = find_ ? find_(from, import.name) : std::nullopt;
    if (!found) {
      throw Error(fmt::format("cannot find the module '{}'", import.name), import.span,
                  "import a bundled module by its name, and a file by its path in quotes");
    }
    return followed_[from.name][import.name] = load(*found, import.span);
  }

  void follow(const Import& import, Module& importer) {
    const Source& from = *importer.file.source;
    const int index = module_for(import, from);
    const Module& imported = result_.all[index];
    result_.imports[from.name][import.name] = imported.file.source->name;
    importer.sees.insert(imported.sees.begin(), imported.sees.end());
    if (!import.alias.empty() &&
        importer.layers.emplace(import.alias, index).first->second != index) {
      throw Error(fmt::format("two modules are imported as '{}'", import.alias), import.span);
    }
  }

  // Importers are noted before what they import, so the first `override` is the one that counts.
  void note_parameters(const ParsedFile& file) {
    for (const Declaration& declaration : file.declarations) {
      const auto* parameter = std::get_if<Parameter>(&declaration.what);
      if (parameter == nullptr) continue;
      if (declaration.overrides && overridden_.insert(parameter->name).second) {
        defaults_[parameter->name] = parameter->value;
      }
      defaults_.emplace(parameter->name, parameter->value);
    }
  }

  bool decide(const ExprPtr& condition) {
    if (!condition) return true;
    result_.conditions.push_back(condition);
    return holds(*condition);
  }

  // Names are not resolved yet, so values are compared by spelling. The condition is checked
  // like any other expression later.
  bool holds(const Expr& expr) {
    const auto& operands = expr.operands;
    switch (expr.kind) {
      case ExprKind::logical_not:
        return !holds(*operands[0]);
      case ExprKind::logical_and:
        return holds(*operands[0]) && holds(*operands[1]);
      case ExprKind::logical_or:
        return holds(*operands[0]) || holds(*operands[1]);
      case ExprKind::equal:
      case ExprKind::not_equal:
        return (literal(*operands[0]) == literal(*operands[1])) == (expr.kind == ExprKind::equal);
      case ExprKind::member: {
        if (operands[1]->kind != ExprKind::set) refuse_condition(*operands[1]);
        const std::string value = literal(*operands[0]);
        return std::ranges::any_of(operands[1]->operands, [&](const ExprPtr& element) {
          return literal(*element) == value;
        });
      }
      default:
        return literal(expr) == "true";
    }
  }

  std::string literal(const Expr& expr) {
    const Expr* value = &expr;
    const std::string name(text_of(expr.span));
    if (is_name(expr) && defaults_.contains(name)) {
      const auto given = result_.given.find(name);
      const ExprPtr& chosen = given == result_.given.end() ? defaults_[name] : given->second.expr;
      value = result_.deciding_parameters.emplace(name, chosen).first->second.get();
    }
    if (is_name(*value)) {
      result_.assumed_constants.push_back(value);
      return std::string(text_of(value->span));
    }
    const bool negative = value->kind == ExprKind::negate;
    const Expr& digits = negative ? *value->operands[0] : *value;
    if (digits.kind != ExprKind::integer) refuse_condition(*value);
    return std::to_string(negative ? -digits.number : digits.number);
  }

  const FindSource& find_;
  ErrorLog& log_;
  Modules result_;
  std::vector<const Source*> open_;  // the chain of imports that is being followed
  std::map<std::string, std::map<std::string, int>> followed_;  // by source and import: the module
  std::map<std::pair<std::string, int>, bool> copies_;          // what is_loaded_as has found
  std::map<std::string, ExprPtr> defaults_;
  std::set<std::string> overridden_;
  std::size_t bytes_ = 0;
};

}  // namespace

void refuse_condition(const Expr& part) {
  throw Error("this cannot decide an 'import' or a 'compose'", part.span,
              "their conditions compare parameters with ==, != and 'in {...}', and each value "
              "must be a number, true, false or an enum constant");
}

Modules load_modules(const Source& main, const FindSource& find, const Amendments& amendments,
                     ErrorLog& log) {
  return Loader(find, amendments, log).run(main, amendments.declarations);
}

}  // namespace settle
