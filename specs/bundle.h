// The .stab files of protocols/ and specs/library/, which the build puts inside the program.
#pragma once

#include <span>
#include <string_view>

#include "core/base/error.h"
#include "core/language/load.h"

namespace settle {

struct BundledFile {
  std::string_view name;  // the file's name without its folder and extension
  std::string_view text;

  Source source() const;
  bool is_module() const;
  std::string summary() const;  // the first sentence of the opening comment
};

std::span<const BundledFile> bundled_files();  // by name
const BundledFile* find_bundled(std::string_view name);

// A FindSource that knows only the bundle.
std::optional<Source> import_bundled(const Source& importer, const std::string& request);

}  // namespace settle
