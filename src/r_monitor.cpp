#include <cstdint>

#include "convert.h"
#include "convert_series.h"
#include "network/code_table.h"
#include "series/latest.h"

// See run_motions() in R/ordinary-movement.R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_latest(const Rcpp::List& view, const Rcpp::List& periods,
                           const Rcpp::List& model, const Rcpp::List& signatures, int ends,
                           int lags, double weight_power, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::SeriesSet series = duase::view_series(view);
  const int count = Rf_nrows(view["values"]);
  duase::require_intact(ends > 0 && ends <= count && lags > 0);
  const duase::LatestScan scan = duase::scan_latest(
      series, duase::read_periods(periods, count), duase::read_model(model),
      duase::read_signatures(signatures, count), {ends, lags}, weight_power, executor);
  return Rcpp::List::create(Rcpp::_["scores"] = scan.scores, Rcpp::_["squares"] = scan.squares,
                            Rcpp::_["cubes"] = scan.cubes);
}

// match(labels, unlist(known), 0) for distinct labels from as_label(), of which R keeps one copy
// each. It compares addresses, so the text of the many known labels is never loaded.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_find_labels(const Rcpp::CharacterVector& labels, const Rcpp::List& known) {
  const auto address = [](SEXP text) { return reinterpret_cast<std::uintptr_t>(text); };
  duase::CodeTable table;
  // One bit turns away nearly all the others, at a fraction of the table's cost.
  constexpr std::size_t kBits = std::size_t{1} << 19U;
  const auto bit = [&](SEXP text) { return address(text) / sizeof(SEXP) % kBits; };
  std::vector<bool> may_be(kBits);
  for (SEXP label : labels) {
    table.code(address(label));
    may_be[bit(label)] = true;
  }
  std::vector<int> positions(labels.size());
  int position = 0;
  for (const Rcpp::CharacterVector part : known) {
    const SEXP* text = STRING_PTR_RO(part);
    for (const SEXP* end = text + part.size(); text != end; ++text) {
      ++position;
      if (may_be[bit(*text)] && table.contains(address(*text))) {
        positions[table.code(address(*text)) - 1] = position;
      }
    }
  }
  return positions;
}
