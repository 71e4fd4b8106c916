#pragma once

#include "convert.h"
#include "series/scan.h"

// What run_motions() in R/ordinary-movement.R passes.
namespace duase {

inline std::vector<double> read_numbers(const Rcpp::List& list, const char* name,
                                        std::size_t count) {
  auto values = Rcpp::as<std::vector<double>>(list[name]);
  require_intact(values.size() == count);
  return values;
}

inline SeriesSet view_series(const Rcpp::List& view) {
  SEXP values = view["values"];
  require_intact(Rf_isReal(values) && Rf_nrows(values) > 1 && Rf_ncols(values) > 0);
  const auto for_each_series = [&](SEXP field) {
    require_intact(Rf_isReal(field) && Rf_length(field) == Rf_ncols(values));
    return REAL(field);
  };
  return {REAL(values), for_each_series(view["floors"]), for_each_series(view["weights"]),
          static_cast<std::size_t>(Rf_ncols(values))};
}

inline Periods read_periods(const Rcpp::List& periods, std::size_t count) {
  const auto columns = [&](const char* name) {
    auto values = Rcpp::as<std::vector<double>>(periods[name]);
    require_intact(values.size() % count == 0);
    return values;
  };
  return {read_numbers(periods, "places", count), read_numbers(periods, "variances", count),
          columns("design"), columns("trends"), columns("jumps")};
}

inline MotionModel read_model(const Rcpp::List& model) {
  const Rcpp::NumericMatrix motions = model["motions"];
  require_intact(motions.nrow() > 0 && motions.ncol() == 5);
  MotionModel read{{}, {}, Rcpp::as<double>(model["touched"]), Rcpp::as<double>(model["knee"])};
  for (int row = 0; row < motions.nrow(); ++row) {
    read.motions.push_back({motions(row, 0), motions(row, 1), motions(row, 2), motions(row, 3)});
    read.prior.push_back(motions(row, 4));
  }
  return read;
}

inline Signature read_signature(const Rcpp::List& signature, std::size_t count) {
  return {read_numbers(signature, "start", count), read_numbers(signature, "carry", count),
          read_numbers(signature, "push", count)};
}

inline std::vector<Signature> read_signatures(const Rcpp::List& signatures, std::size_t count) {
  require_intact(signatures.size() > 0);
  std::vector<Signature> read;
  for (const Rcpp::List signature : signatures) read.push_back(read_signature(signature, count));
  return read;
}

}  // namespace duase
