#include <cstdint>

#include "convert.h"
#include "convert_series.h"
#include "network/code_table.h"
#include "series/circles.h"
#include "series/latest.h"

namespace {

// See R/monitor-circles.R.
duase::TieHistory read_ties(const Rcpp::List& circles) {
  duase::TieHistory history;
  history.nodes = circles["count"];
  history.layers = circles["layers"];
  history.directions = circles["directions"];
  duase::require_intact(history.nodes > 0 && history.layers > 0 && history.directions > 0);
  const std::int64_t nodes = history.nodes;
  for (const double key : Rcpp::NumericVector(circles["pairs"])) {
    duase::require_intact(key >= 0 && key < static_cast<double>(nodes * nodes) * history.layers);
    const auto whole = static_cast<std::int64_t>(key);
    history.pairs.push_back({static_cast<int>(whole % nodes),
                             static_cast<int>(whole / nodes % nodes),
                             static_cast<int>(whole / nodes / nodes)});
  }
  for (SEXP ties : Rcpp::List(circles["ties"])) {
    history.periods.push_back(
        duase::from_zero(Rcpp::as<std::vector<int>>(ties), history.pairs.size()));
  }
  return history;
}

}  // namespace

// The circle of each comparison of the last `lags` periods up to `lasts` with those from `firsts`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_circles(const Rcpp::List& circles, const std::vector<int>& firsts,
                            const std::vector<int>& lasts, const std::vector<int>& lags,
                            const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::TieHistory history = read_ties(circles);
  const std::vector<int> begins = duase::from_zero(firsts, history.periods.size());
  const std::vector<int> ends = duase::from_zero(lasts, history.periods.size());
  duase::require_intact(begins.size() == lags.size() && ends.size() == lags.size());
  std::vector<duase::Circle> found(lags.size());
  executor.for_each(found.size(), [&](std::size_t at) {
    found[at] = duase::find_circle(history, {begins[at], ends[at] + 1, lags[at]});
  });
  std::vector<double> gains;
  std::vector<double> choices;
  std::vector<double> strengths;
  std::vector<std::vector<int>> members;
  for (const duase::Circle& circle : found) {
    gains.push_back(circle.gain);
    choices.push_back(circle.choices);
    strengths.push_back(circle.strength());
    members.push_back(circle.members);
  }
  return Rcpp::List::create(Rcpp::_["gain"] = gains, Rcpp::_["choices"] = choices,
                            Rcpp::_["strength"] = strengths, Rcpp::_["members"] = members);
}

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
