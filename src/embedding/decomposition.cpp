#include "embedding/decomposition.h"

#include <algorithm>
#include <cmath>

namespace duase {
namespace {

// Separating the signs of a symmetric matrix can multiply a residual by up to this.
constexpr double kSymmetricMargin = 4;

// Entries that are equal in theory differ by rounding, so "largest" is taken loosely.
double leading_sign(const Strided& vector, std::size_t rows) {
  double leader = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (__builtin_expect(std::abs(vector[row]) > 1.0001 * std::abs(leader), 0))
      leader = vector[row];
  }
  return leader < 0 ? -1 : 1;
}

double length(const Strided& vector, std::size_t rows) {
  double squared = 0;
  for (std::size_t row = 0; row < rows; ++row) squared += vector[row] * vector[row];
  return std::sqrt(squared);
}

// The norm of y - factor x.
double distance(const double* y, double factor, const double* x, std::size_t rows) {
  double squared = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double difference = y[row] - factor * x[row];
    squared += difference * difference;
  }
  return std::sqrt(squared);
}

// Takes out of `vector` its parts along each of the columns.
void project_off(const Columns& columns, const Strided& vector) {
  for (int axis = 0; axis < columns.count; ++axis) {
    const double* const column = columns[axis];
    double overlap = 0;
    double squared = 0;
    for (std::size_t row = 0; row < columns.rows; ++row) {
      overlap += column[row] * vector[row];
      squared += column[row] * column[row];
    }
    for (std::size_t row = 0; row < columns.rows; ++row) {
      vector[row] -= overlap / squared * column[row];
    }
  }
}

void write_scaled(const std::vector<Strided>& vectors, const std::vector<double>& factors,
                  const Columns& target, Executor& executor) {
  executor.for_ranges(target.rows, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (int j = 0; j < target.count; ++j) {
      const double factor = factors[j];
      for (std::size_t row = begin; row < end; ++row) target[j][row] = factor * vectors[j][row];
    }
  });
}

}  // namespace

Decomposition::Decomposition(const Problem& problem, int count, const SolverOptions& options,
                             Executor& executor)
    : problem_(problem), executor_(executor), gram_(*problem.matrix, executor) {
  sharpen(count, options);
}

void Decomposition::sharpen(int count, const SolverOptions& options) {
  count_ = count;
  tol_ = options.tol;
  if (!problem_.is_symmetric) {
    spectrum_ = leading_spectrum(gram_, count, options, executor_, std::move(spectrum_));
    return;
  }
  SolverOptions adjusted = options;
  adjusted.tol /= kSymmetricMargin;
  spectrum_ = {};
  singular_ = leading_spectrum(gram_, count, adjusted, executor_, std::move(singular_));
  signs_ = make_eigenvectors(gram_, singular_, spectrum_, executor_);
  if (options.slack == 0) singular_ = {};
}

std::vector<double> Decomposition::values() const {
  std::vector<double> values(count_);
  for (int j = 0; j < spectrum_.count(); ++j) values[j] = spectrum_.values[j] * gram_.unit();
  return values;
}

void Decomposition::write_positions(int d, const std::array<double*, 2>& matrices) {
  const Side short_side = gram_.side();
  const Side long_side = opposite(short_side);
  std::array<Columns, 2> outputs;
  for (const Side side : {kLeft, kRight}) {
    const std::size_t rows = problem_.active[side].size();
    outputs[side] = {matrices[side], rows, rows, d};
  }
  const std::vector<double>& values = spectrum_.values;
  const bool is_symmetric = problem_.is_symmetric;
  const int rank = std::min(d, spectrum_.count());
  const int lanes = gram_.lanes();
  const auto step = static_cast<std::size_t>(lanes);
  const TallMatrix returned(gram_.size(), lanes);
  // Below this, rounding in A v is no longer small against the value. Such a vector goes alone,
  // because it must be projected off all those before it, and its length measured.
  const double small = is_symmetric ? 0 : values[0] * std::max(1e-3, 1e-13 / tol_);

  // Above this, the residual that the solver saw is the true one: rounding is far less.
  const double certain = spectrum_.is_from_one_run && !is_symmetric
                             ? values[0] * std::max(1e-3, 1e-11 / tol_)
                             : HUGE_VAL;

  for (int first = 0, width = 0; first < rank; first += width) {
    width = 1;
    while (width < std::min(lanes, rank - first) && values[first + width] >= small) ++width;
    const Columns vectors = spectrum_.vectors.part(first, width);
    double* const images = gram_.to_long_side(vectors);
    if (values[first] < small) project_off(outputs[long_side].part(0, first), {images, step});
    const bool needs_check = values[first + width - 1] < certain;
    if (is_symmetric) {
      deinterleave(images, lanes, 1, returned.part(0, width), executor_);
    } else if (needs_check) {
      gram_.to_short_side(returned.part(0, width));
    }

    std::array<std::vector<Strided>, 2> sources;
    std::array<std::vector<double>, 2> factors;
    sources.fill(std::vector<Strided>(width));
    factors.fill(std::vector<double>(width));
    executor_.for_each(width, [&](std::size_t lane) {
      const auto j = static_cast<int>(lane);
      const double value = values[first + j];
      // The long side's vector times `scale` is its source: v itself if symmetric, and else A v.
      sources[short_side][j] = {vectors[j], 1};
      sources[long_side][j] = is_symmetric ? sources[short_side][j] : Strided{images + j, step};
      double scale = is_symmetric ? signs_[first + j] : value;
      if (value < small) scale = length(sources[long_side][j], problem_.active[long_side].size());
      if (needs_check) {
        const double residual =
            distance(returned.all()[j], scale * value, vectors[j], vectors.rows) / std::abs(scale);
        if (!(residual <= tol_ * values[0])) refuse_unconverged(residual / values[0], tol_);
      }
      const double sign = leading_sign(sources[kLeft][j], problem_.active[kLeft].size());
      factors[short_side][j] = sign * std::sqrt(value * gram_.unit());
      factors[long_side][j] = factors[short_side][j] / scale;
    });
    for (const Side side : {kLeft, kRight}) {
      write_scaled(sources[side], factors[side], outputs[side].part(first, width), executor_);
    }
  }
  for (const Columns& output : outputs) std::fill(output[rank], output[d], 0.0);
}

}  // namespace duase
