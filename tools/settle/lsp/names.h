// What the names in a file stand for, and which names can stand at a place.
//
// A file that is being typed seldom parses, so this works on the outlines of the file and its
// imports.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/language/load.h"
#include "core/language/parser/outline.h"

namespace settle {

struct NameInfo {
  enum class Kind { local, field, value, function, statement, action, module, keyword, other };

  std::string name;
  Kind kind = Kind::other;
  Span place;        // where it is declared; no place for what is built in
  std::string code;  // its declaration, or how it is used
  std::string help;  // the comment on its declaration, or what it means
};

class NameIndex {
 public:
  // It follows every import that can be found, whatever its condition.
  NameIndex(const Source& main, const FindSource& find);

  std::optional<NameInfo> name_at(std::size_t offset) const;
  std::vector<NameInfo> completions_at(std::size_t offset) const;
  std::vector<NameInfo> own_declarations() const;
  // The import of the main file through which that file is reached, or no place.
  Span import_of(const std::string& file) const;

 private:
  struct File {
    std::shared_ptr<const Source> source;
    std::vector<OutlineEntry> outline;
    Span imported_at;
  };

  void add_file(const Source& source, const Span& imported_at, const FindSource& find);
  // Those that fit the place of this lexeme of the entry, the innermost first.
  std::vector<NameInfo> visible_at(const OutlineEntry& entry, std::size_t lexeme) const;

  std::vector<File> files_;  // an importer comes before what it imports
  std::vector<NameInfo> declared_;
  std::vector<NameInfo> tuple_fields_;  // each place that names one, in a type or in a value
  std::map<std::size_t, std::shared_ptr<const Source>> imports_;  // by their place in the main file
};

}  // namespace settle
