#include "convert.h"
#include "text/padded_numbers.h"
#include "text/plain_text.h"

namespace {

constexpr R_xlen_t kStringsAhead = 16;

std::string_view bytes_of(SEXP string) {
  return {CHAR(string), static_cast<std::size_t>(Rf_xlength(string))};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
bool cpp_has_padded_numbers(const std::string& path, char separator, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::has_padded_numbers(path, separator, executor);
}

// The positions of the strings that are missing or not plain. Only these need R's slow patterns.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_unusual_text(const Rcpp::CharacterVector& text) {
  const SEXP* const strings = STRING_PTR_RO(text);
  std::vector<double> positions;
  for (R_xlen_t at = 0, count = text.size(); at < count; ++at) {
    // Strings lie scattered in memory.
    if (at + kStringsAhead < count) __builtin_prefetch(strings[at + kStringsAhead]);
    if (strings[at] == NA_STRING || !duase::is_plain_text(bytes_of(strings[at]))) {
      positions.push_back(static_cast<double>(at + 1));
    }
  }
  return positions;
}
