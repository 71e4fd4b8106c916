#include "convert.h"
#include "core/buffer.h"
#include "network/ranks.h"
#include "series/partners.h"

namespace {

// Some columns, counted from 1.
std::vector<const double*> view_columns(const Rcpp::NumericMatrix& matrix,
                                        const std::vector<int>& columns) {
  std::vector<const double*> starts;
  for (const int column : duase::from_zero(columns, matrix.ncol())) {
    starts.push_back(&matrix(0, column));
  }
  return starts;
}

}  // namespace

// `ranks` count from 1.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_ranked_sizes(const Rcpp::List& network, const std::vector<double>& ranks,
                                     const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  std::vector<std::size_t> places;
  for (const double rank : ranks) {
    duase::require_intact(rank >= 1 && rank <= static_cast<double>(view.edges()));
    places.push_back(static_cast<std::size_t>(rank) - 1);
  }
  return duase::ranked_sizes(view, places);
}

// See node_views() in R/period-series.R. `nodes` has the fields of NodePlaces, with the numbers of
// columns in place of the series.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_partner_series(const Rcpp::NumericMatrix& shares,
                                       const Rcpp::NumericMatrix& places, const Rcpp::List& nodes,
                                       const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NodePlaces read{static_cast<std::size_t>(places.nrow()),
                               view_columns(shares, nodes["shares"]),
                               view_columns(places, nodes["places"]),
                               duase::copy_matrix(nodes["usual"]),
                               nodes["levels"],
                               duase::copy_matrix(nodes["basis"])};
  const std::size_t count = read.usual.rows();
  duase::require_intact(shares.nrow() == places.nrow() && read.shares.size() == count &&
                        read.levels.size() == count && read.basis.rows() == read.usual.rows() &&
                        read.places.size() == count * read.usual.columns());
  Rcpp::NumericMatrix series(Rcpp::no_init(places.nrow(), static_cast<int>(read.places.size())));
  duase::prefer_large_pages(series.begin(), series.size() * sizeof(double));
  duase::partner_series(read, executor, series.begin());
  return series;
}

// Each column's sum of squares about its centre, with no copy of the matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_centred_squares(const Rcpp::NumericMatrix& values,
                                        const Rcpp::NumericVector& centres) {
  duase::require_intact(centres.size() == values.ncol());
  Rcpp::NumericVector squares(values.ncol());
  for (int column = 0; column < values.ncol(); ++column) {
    const double centre = centres[column];
    double sum = 0;
    for (const double value : values.column(column)) sum += (value - centre) * (value - centre);
    squares[column] = sum;
  }
  return squares;
}
