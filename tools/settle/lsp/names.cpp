#include "tools/settle/lsp/names.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/limits.h"
#include "specs/bundle.h"
#include "tools/settle/lsp/vocabulary.h"

namespace settle {
namespace {

std::string_view text_at(const OutlineEntry& entry, std::size_t at) {
  return at < entry.lexemes.size() ? entry.lexemes[at].text : "";
}

// Whether the word starts `x in S` or `x, y in S`.
bool ranges_over_a_set(const OutlineEntry& entry, std::size_t at) {
  while (text_at(entry, at + 1) == ",") at += 2;
  return text_at(entry, at + 1) == "in" || text_at(entry, at + 1) == "∈";
}

// Whether `x in S` after this lexeme binds x, and is no test.
bool opens_binders(const OutlineEntry& entry, std::size_t at) {
  const std::string_view text = text_at(entry, at);
  for (const char* word : {"forall", "∀", "exists", "∃", "for", "where", "{"}) {
    if (text == word) return true;
  }
  for (const char* word : {"count", "sum", "min", "max"}) {
    if (text == "(" && text_at(entry, at - 1) == word) return true;
  }
  return false;
}

// One bracket that is open, or the declaration itself.
struct Bracket {
  std::size_t outer_locals = 0;
  bool has_binders = false;    // and their `:` has not come yet
  bool has_arguments = false;  // it follows the name that is declared
  bool has_place = false;
};

// The local names at a place in a declaration: arguments, `let`, and the variables of quantifiers.
// It gives where each is bound, the innermost first. A name lasts until its bracket closes.
std::vector<Lexeme> locals_at(const OutlineEntry& entry, std::size_t lexeme) {
  std::vector<Lexeme> locals;
  std::vector<Bracket> open(1);
  for (std::size_t at = 0; at < entry.lexemes.size(); ++at) {
    if (at == lexeme) {
      for (Bracket& bracket : open) bracket.has_place = true;
    }
    const Lexeme& here = entry.lexemes[at];
    const std::string_view before = text_at(entry, at - 1);
    if (nesting_of(here) > 0) {
      const bool after_name = at > 0 && here.text == "(" && !entry.names.empty() &&
                              entry.lexemes[at - 1].begin == entry.names[0].begin;
      open.push_back({locals.size(), false, after_name});
    } else if (nesting_of(here) < 0 && open.size() > 1) {
      if (!open.back().has_place && !open.back().has_arguments)
        locals.resize(open.back().outer_locals);
      open.pop_back();
    }
    Bracket& bracket = open.back();
    bracket.has_binders = here.text != ":" && (bracket.has_binders || opens_binders(entry, at));
    const bool in_list = before == "," || before == "(";
    const bool binds = before == "let" || (before == "receive" && text_at(entry, at + 1) == "on") ||
                       (bracket.has_arguments && in_list) ||
                       ((opens_binders(entry, at - 1) || (bracket.has_binders && in_list)) &&
                        ranges_over_a_set(entry, at));
    // In {E for x in S}, the use comes first.
    const bool reaches = at <= lexeme || (before == "for" && bracket.has_place && open.size() > 1);
    if (here.is_word && binds && reaches) locals.push_back(here);
  }
  std::ranges::reverse(locals);
  return locals;
}

using NameKind = NameInfo::Kind;

constexpr std::size_t longest_shown = 1200;  // bytes of a declaration, or of its comment

std::string_view line_around(std::string_view text, std::size_t offset) {
  const std::size_t begin = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  return text.substr(begin, text.find('\n', offset) - begin);
}

// The comment lines right above an entry that starts a line, and the comment after its end.
std::string comment_on(std::string_view text, const OutlineEntry& entry) {
  std::vector<std::string> lines;
  std::size_t at =
      entry.lexemes[0].starts_line ? text.rfind('\n', entry.begin()) : std::string_view::npos;
  while (at != std::string_view::npos) {
    const std::string_view line = line_around(text, at);
    if (!words::trim(line).starts_with('#')) break;
    lines.emplace_back(words::trim(line.substr(line.find('#') + 1)));
    at -= line.size() + 1;
  }
  std::ranges::reverse(lines);
  const std::string_view after =
      text.substr(std::min(text.find_first_not_of(" \t", entry.end()), text.size()));
  if (after.starts_with('#')) lines.emplace_back(words::trim(after.substr(1, after.find('\n'))));
  return joined(lines, " ");
}

std::string shortened(std::string_view text) {
  if (text.size() <= longest_shown) return std::string(text);
  text = text.substr(0, longest_shown);
  return std::string(text.substr(0, text.find_last_of(" \n"))) + " ...";
}

NameKind kind_of(const OutlineEntry& entry) {
  const std::string_view keyword = entry.keyword;
  if (keyword == "var" || keyword == "const" || keyword == "channel")
    return entry.is_global ? NameKind::value : NameKind::field;
  if (keyword == "param" || keyword == "enum" || keyword == "legitimate") return NameKind::value;
  if (keyword == "def" || keyword == "hole" || keyword == "needs") return NameKind::function;
  if (keyword == "statement") return NameKind::statement;
  if (keyword == "action" || keyword == "environment" || keyword == "interaction")
    return NameKind::action;
  return keyword == "protocol" || keyword == "module" ? NameKind::module : NameKind::other;
}

std::vector<NameInfo> declared_names(const std::shared_ptr<const Source>& source,
                                     const OutlineEntry& entry) {
  const std::string_view text = source->text;
  const std::string code = shortened(text.substr(entry.begin(), entry.end() - entry.begin()));
  const std::string help = shortened(comment_on(text, entry));
  std::vector<NameInfo> names;
  names.reserve(entry.names.size());
  for (const Lexeme& name : entry.names) {
    names.push_back(
        {std::string(name.text), kind_of(entry), words::span_of(source, name.text), code, help});
  }
  return names;
}

// The words that stand before a colon in (a: A, b: B).
std::vector<NameInfo> tuple_fields_in(const std::shared_ptr<const Source>& source,
                                      const OutlineEntry& entry) {
  std::vector<NameInfo> fields;
  std::vector<bool> has_names{false};  // for each bracket that is open
  for (std::size_t at = 0; at < entry.lexemes.size(); ++at) {
    const Lexeme& here = entry.lexemes[at];
    if (nesting_of(here) > 0)
      has_names.push_back(here.text == "(" && text_at(entry, at + 2) == ":");
    if (nesting_of(here) < 0 && has_names.size() > 1) has_names.pop_back();
    const std::string_view before = text_at(entry, at - 1);
    if (!has_names.back() || !here.is_word || text_at(entry, at + 1) != ":" ||
        (before != "(" && before != ","))
      continue;
    fields.push_back({std::string(here.text), NameKind::field, words::span_of(source, here.text),
                      shortened(words::trim(line_around(source->text, here.begin))),
                      "A field of a tuple."});
  }
  return fields;
}

NameInfo built_in_name(const VocabularyEntry& entry) {
  const bool is_value = entry.kind == VocabularyEntry::Kind::built_in;
  return {std::string(entry.word),
          is_value ? NameKind::function : NameKind::keyword,
          {},
          std::string(entry.usage),
          std::string(entry.help)};
}

// Whether the lexeme is the second argument of `enabled` or `moved`.
bool names_an_action(const std::vector<Lexeme>& lexemes, std::size_t at) {
  if (at < 4 || lexemes[at - 1].text != ",") return false;
  for (int depth = 0; --at > 0;) {
    if ((depth += nesting_of(lexemes[at])) > 0)
      return lexemes[at - 1].text == "enabled" || lexemes[at - 1].text == "moved";
  }
  return false;
}

bool follows_a_dot(const std::vector<Lexeme>& lexemes, std::size_t at) {
  return at >= 2 && lexemes[at - 1].text == ".";
}

// Whether it follows the `on` of a `send` or a `receive`.
bool names_a_channel(const std::vector<Lexeme>& lexemes, std::size_t at) {
  return at >= 3 && lexemes[at - 1].text == "on" && !follows_a_dot(lexemes, at - 1) &&
         std::any_of(lexemes.data(), &lexemes[at - 1], [](const Lexeme& earlier) {
           return earlier.text == "send" || earlier.text == "receive";
         });
}

// The first lexeme that does not end before the offset, where a word ends only after its last
// letter. It is one past the last if there is none.
std::size_t lexeme_at(const OutlineEntry& entry, std::size_t offset) {
  return std::ranges::find_if(entry.lexemes,
                              [&](const Lexeme& lexeme) {
                                return offset < lexeme.end() + (lexeme.is_word ? 1 : 0);
                              }) -
         entry.lexemes.begin();
}

}  // namespace

NameIndex::NameIndex(const Source& main, const FindSource& find) {
  add_file(main, {}, find);
  // What a module needs is a name's meaning only where nothing supplies it.
  for (const bool needed : {false, true}) {
    for (const File& file : files_) {
      for (const OutlineEntry& entry : file.outline) {
        if ((entry.keyword == "needs") != needed || entry.keyword == "import") continue;
        if (entry.is_private && &file != files_.data()) continue;
        std::ranges::move(declared_names(file.source, entry), std::back_inserter(declared_));
        std::ranges::move(tuple_fields_in(file.source, entry), std::back_inserter(tuple_fields_));
      }
    }
  }
}

void NameIndex::add_file(const Source& source, const Span& imported_at, const FindSource& find) {
  const auto own = std::make_shared<const Source>(source);
  const std::vector<OutlineEntry> outline = outline_of(own);
  const bool is_main = files_.empty();
  files_.push_back({own, outline, imported_at});
  for (const OutlineEntry& entry : outline) {
    if (entry.keyword != "import" || entry.names.empty()) continue;
    std::string request(entry.names[0].text);
    std::erase(request, '"');
    std::optional<Source> found;
    try {
      found = find(*own, request);
    } catch (const Error&) {
      continue;  // the diagnostics say why it cannot be read
    }
    if (!found) continue;
    if (is_main) imports_[entry.names[0].begin] = std::make_shared<const Source>(*found);
    const bool is_new = std::ranges::none_of(
        files_, [&](const File& file) { return file.source->name == found->name; });
    if (is_new && files_.size() < language_limits::files)
      add_file(*found, is_main ? words::span_of(own, entry.names[0].text) : imported_at, find);
  }
}

Span NameIndex::import_of(const std::string& file) const {
  for (const File& known : files_) {
    if (known.source->name == file) return known.imported_at;
  }
  return {};
}

std::vector<NameInfo> NameIndex::own_declarations() const {
  std::vector<NameInfo> own;
  std::ranges::copy_if(declared_, std::back_inserter(own),
                       [&](const NameInfo& name) { return name.place.source == files_[0].source; });
  return own;
}

std::vector<NameInfo> NameIndex::visible_at(const OutlineEntry& entry, std::size_t lexeme) const {
  std::vector<NameInfo> names;
  const auto add = [&](std::initializer_list<NameKind> kinds) {
    std::ranges::copy_if(declared_, std::back_inserter(names), [&](const NameInfo& name) {
      return std::ranges::count(kinds, name.kind) > 0;
    });
  };
  if (follows_a_dot(entry.lexemes, lexeme)) {
    add({NameKind::field});
    names.insert(names.end(), tuple_fields_.begin(), tuple_fields_.end());
  } else if (names_a_channel(entry.lexemes, lexeme)) {
    add({NameKind::field});
    std::erase_if(
        names, [](const NameInfo& name) { return name.code.find("channel") == std::string::npos; });
  } else if (names_an_action(entry.lexemes, lexeme)) {
    add({NameKind::action});
  } else if (entry.keyword == "compose") {
    add({NameKind::module});
  } else {
    const std::shared_ptr<const Source>& source = files_[0].source;
    for (const Lexeme& local : locals_at(entry, lexeme)) {
      names.push_back({std::string(local.text), NameKind::local, words::span_of(source, local.text),
                       std::string(words::trim(line_around(source->text, local.begin))),
                       "A local name."});
    }
    const bool has_p = kind_of(entry) == NameKind::action || kind_of(entry) == NameKind::field;
    if (has_p && entry.keyword != "interaction")
      names.push_back({"p", NameKind::local, {}, "p", "The process that this is declared for."});
    add({NameKind::value, NameKind::function, NameKind::statement});
    for (const VocabularyEntry& word : vocabulary()) names.push_back(built_in_name(word));
  }
  return names;
}

std::optional<NameInfo> NameIndex::name_at(std::size_t offset) const {
  const File& main = files_[0];
  const OutlineEntry* entry = entry_at(main.outline, offset);
  const std::size_t at = entry != nullptr ? lexeme_at(*entry, offset) : 0;
  if (entry == nullptr || at == entry->lexemes.size() || entry->lexemes[at].begin > offset)
    return std::nullopt;
  const Lexeme& word = entry->lexemes[at];
  if (const auto import = imports_.find(word.begin); import != imports_.end()) {
    const std::shared_ptr<const Source>& file = import->second;
    const std::vector<OutlineEntry> outline = outline_of(file);
    if (outline.empty() || outline[0].names.empty()) return std::nullopt;
    return declared_names(file, outline[0])[0];
  }
  // The name of an override leads to what it replaces, and that of another declaration to itself.
  if (const auto own = std::ranges::find(entry->names, word.begin, &Lexeme::begin);
      own != entry->names.end()) {
    const auto replaced = std::ranges::find_if(declared_, [&](const NameInfo& name) {
      return entry->lexemes[0].text == "override" && name.name == word.text &&
             name.kind == kind_of(*entry) && name.place.source != main.source;
    });
    return replaced != declared_.end()
               ? *replaced
               : declared_names(main.source, *entry)[own - entry->names.begin()];
  }
  for (const NameInfo& field : tuple_fields_) {
    if (field.place.source == main.source && field.place.begin == word.begin) return field;
  }
  const std::vector<NameInfo> names = visible_at(*entry, at);
  const auto found = std::ranges::find(names, word.text, &NameInfo::name);
  return found == names.end() ? std::nullopt : std::optional(*found);
}

std::vector<NameInfo> NameIndex::completions_at(std::size_t offset) const {
  const File& main = files_[0];
  const OutlineEntry nothing;
  const OutlineEntry* found = entry_at(main.outline, offset);
  const OutlineEntry& entry = found != nullptr ? *found : nothing;
  const std::size_t at = lexeme_at(entry, offset);
  const std::size_t gap = at == 0 ? 0 : entry.lexemes[at - 1].end();
  const std::string_view before = std::string_view(main.source->text).substr(gap, offset - gap);
  const bool in_comment = before.find('#', before.rfind('\n') + 1) != std::string_view::npos;
  const bool ends_range = at >= 2 && entry.lexemes[at - 1].text == ".." && before.empty();
  if (in_comment || ends_range) return {};

  std::vector<NameInfo> names;
  if (entry.keyword == "import" && at == 1) {
    for (const BundledFile& file : bundled_files())
      names.push_back({std::string(file.name), NameKind::module, {}, "", file.summary()});
    return names;
  }
  names = visible_at(entry, at);
  std::set<std::string> offered;
  std::erase_if(names, [&](const NameInfo& name) { return !offered.insert(name.name).second; });
  return names;
}

}  // namespace settle
