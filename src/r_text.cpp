#include <algorithm>
#include <climits>

#include "convert.h"
#include "text/padded_numbers.h"
#include "text/plain_text.h"

namespace {

constexpr R_xlen_t kStringsAhead = 16;

std::string_view bytes_of(SEXP string) {
  return {CHAR(string), static_cast<std::size_t>(Rf_xlength(string))};
}

template <int kType>
SEXP values_at(const Rcpp::Vector<kType>& values, const Rcpp::List& parts) {
  R_xlen_t count = 0;
  for (SEXP part : parts) {
    if (TYPEOF(part) != INTSXP) return R_NilValue;
    count += Rf_xlength(part);
  }
  Rcpp::Vector<kType> found(Rcpp::no_init(count));
  const R_xlen_t known = values.size();
  [[maybe_unused]] const SEXP* const strings = kType == STRSXP ? STRING_PTR_RO(values) : nullptr;
  R_xlen_t row = 0;
  for (SEXP part : parts) {
    for (const int id : Rcpp::IntegerVector(part)) {
      if (id < 0 || id >= known) return R_NilValue;
      if constexpr (kType == STRSXP) {
        SET_STRING_ELT(found, row++, strings[id]);
      } else {
        found[row++] = values[id];
      }
    }
  }
  Rf_copyMostAttrib(values, found);
  return found;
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

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_caseless_hashes(const Rcpp::CharacterVector& text) {
  const SEXP* const strings = STRING_PTR_RO(text);
  std::vector<int> hashes(text.size());
  std::transform(strings, strings + hashes.size(), hashes.begin(), [](SEXP string) {
    return static_cast<int>(duase::caseless_hash(bytes_of(string)) & std::size_t{INT_MAX});
  });
  return hashes;
}

// values[unlist(parts) + 1] without the copies, for text or doubles. NULL for other `values`, and
// unless the parts hold integers that all name one.
// [[Rcpp::export(rng = false)]]
SEXP cpp_values_at(SEXP values, const Rcpp::List& parts) {
  if (TYPEOF(values) == STRSXP) return values_at<STRSXP>(values, parts);
  return TYPEOF(values) == REALSXP ? values_at<REALSXP>(values, parts) : R_NilValue;
}
