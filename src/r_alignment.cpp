#include "alignment/alignment.h"
#include "convert.h"

using duase::require_intact;
using duase::wrap_matrix;

namespace {

duase::SliceArray view_array(SEXP array) {
  SEXP size = Rf_getAttrib(array, R_DimSymbol);
  require_intact(TYPEOF(array) == REALSXP && Rf_length(size) == 3 && Rf_xlength(array) > 0);
  const int* extents = INTEGER(size);
  return {REAL(array), static_cast<std::size_t>(extents[0]), extents[1],
          static_cast<std::size_t>(extents[2])};
}

bool have_same_rows(const duase::SliceArray& a, const duase::SliceArray& b) {
  return a.nodes == b.nodes && a.slices == b.slices;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_balance(SEXP left, SEXP right, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::SliceArray x = view_array(left);
  const duase::SliceArray y = view_array(right);
  require_intact(x.d == y.d);
  const duase::Balance maps = duase::balance(x, y, executor);
  return Rcpp::List::create(Rcpp::_["left"] = wrap_matrix(maps.left),
                            Rcpp::_["right"] = wrap_matrix(maps.right));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_procrustes(const Rcpp::List& from, const Rcpp::List& onto,
                                   const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  require_intact(from.size() > 0 && from.size() == onto.size());
  std::vector<duase::SliceArray> x;
  std::vector<duase::SliceArray> y;
  for (R_xlen_t side = 0; side < from.size(); ++side) {
    x.push_back(view_array(from[side]));
    y.push_back(view_array(onto[side]));
    require_intact(have_same_rows(x.back(), y.back()) && x.back().d == x[0].d &&
                   y.back().d == y[0].d);
  }
  return wrap_matrix(duase::procrustes(x, y, executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_transform(SEXP positions, const Rcpp::NumericMatrix& map,
                                  const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::SliceArray x = view_array(positions);
  require_intact(map.nrow() == x.d);
  Rcpp::NumericVector result(Rcpp::no_init(static_cast<R_xlen_t>(x.nodes * x.slices) * map.ncol()));
  result.attr("dim") = Rcpp::Dimension(x.nodes, map.ncol(), x.slices);
  duase::transform(x, duase::copy_matrix(map), result.begin(), executor);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_row_distances(SEXP first, SEXP second, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::SliceArray a = view_array(first);
  const duase::SliceArray b = view_array(second);
  require_intact(have_same_rows(a, b) && a.d == b.d);
  Rcpp::NumericMatrix distances(static_cast<int>(a.nodes), static_cast<int>(a.slices));
  duase::row_distances(a, b, distances.begin(), executor);
  return distances;
}
