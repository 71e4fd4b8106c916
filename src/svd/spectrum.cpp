#include "svd/spectrum.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace duase {
namespace {

// Values this many residuals apart could still be copies of one value.
constexpr double kTieWidth = 100;

// How many of a run's values are surely the top ones. A run finds `lanes` copies of a value, so
// where it found that many there may be more.
int count_trusted(const Spectrum& found, int lanes, double largest, double tol) {
  for (int last = lanes - 1; last < found.count(); ++last) {
    const double spread = found.values[last + 1 - lanes] - found.values[last];
    if (spread <= kTieWidth * residual_allowed(found.values[last], largest, tol)) return last + 1;
  }
  return found.count();
}

Spectrum merge_largest(const Spectrum& a, Spectrum b, int count) {
  if (a.count() == 0) return b;
  count = std::min(count, a.count() + b.count());
  Spectrum merged{{}, TallMatrix(a.vectors.all().rows, count), false};
  for (int i = 0, j = 0; i + j < count;) {
    const bool from_a = j == b.count() || (i < a.count() && a.values[i] >= b.values[j]);
    const Spectrum& source = from_a ? a : b;
    const int index = from_a ? i++ : j++;
    copy_columns(source.vectors.part(index, 1), merged.vectors.part(merged.count(), 1));
    merged.values.push_back(source.values[index]);
  }
  return merged;
}

// For a symmetric matrix, writes A V to `images` and returns V'A V.
Matrix project(Gram& gram, const Columns& vectors, const Columns& images, Executor& executor) {
  for (int first = 0; first < vectors.count; first += gram.lanes()) {
    const int width = std::min(gram.lanes(), vectors.count - first);
    deinterleave(gram.to_long_side(vectors.part(first, width)), gram.lanes(), 1,
                 images.part(first, width), executor);
  }
  return inner_products(vectors, images, executor);
}

}  // namespace

Spectrum leading_spectrum(Gram& gram, int count, const SolverOptions& options, Executor& executor,
                          Spectrum rough) {
  // The default seed, every time: the result must not depend on anybody's random state.
  StartGenerator generator;
  // A resumed run has used the first numbers, and later runs need a start that it has not seen.
  if (rough.next_block.count() > 0) generator.seed(StartGenerator::default_seed + 1);
  Spectrum best;
  for (int certain = 0; certain < count;) {
    const int wanted =
        static_cast<int>(std::min<std::size_t>(count - certain, gram.size() - best.count()));
    if (wanted == 0) break;
    Spectrum found =
        run_lanczos(gram, best, std::exchange(rough, {}), wanted, options, generator, executor);
    if (found.count() == 0) break;

    const double largest = best.count() > 0 ? best.values[0] : found.values[0];
    const double lowest =
        found.values[count_trusted(found, gram.lanes(), largest, options.tol) - 1];
    const double level = lowest - residual_allowed(lowest, largest, options.tol);
    best = merge_largest(best, std::move(found), count);
    certain = static_cast<int>(std::count_if(best.values.begin(), best.values.end(),
                                             [&](double value) { return value >= level; }));
  }
  return best;
}

std::vector<int> make_eigenvectors(Gram& gram, const Spectrum& singular, Spectrum& spectrum,
                                   Executor& executor) {
  const int count = singular.count();
  spectrum = {singular.values, TallMatrix(gram.size(), count), singular.is_from_one_run};
  const TallMatrix both(gram.size(), 2 * count);
  const Columns vectors = both.part(0, count);
  const Columns images = both.part(count, count);
  copy_columns(singular.vectors.all(), vectors);

  // With U = A V / S, the span of V + U has positive eigenvalues only, and that of V - U negative
  // ones. The eigenvectors of V'U say which of the two each direction lies in. Only where `count`
  // cuts a tie does one lie in both, and then the positive is preferred.
  Matrix overlaps = project(gram, vectors, images, executor);
  for (int j = 0; j < count; ++j) {
    for (int i = 0; i <= j; ++i) overlaps(i, j) /= spectrum.values[i];
  }
  const Eigenpairs split = symmetric_eigen(overlaps);
  Matrix weights = split.vectors.resized(2 * count, count);
  for (int j = 0; j < count; ++j) {
    const double sign = split.values[j] > -0.9 ? 1 : -1;
    for (int i = 0; i < count; ++i)
      weights(count + i, j) = sign * weights(i, j) / spectrum.values[i];
  }
  combine(both.all(), weights, vectors, executor);
  StartGenerator generator;
  orthonormalise(vectors, count, 0, generator, executor);

  // Rayleigh-Ritz: largest first, and the positive eigenvalue first in a tie.
  const Eigenpairs ritz = symmetric_eigen(project(gram, vectors, images, executor));
  const double tie = 1e-13 * spectrum.values[0];
  std::vector<int> signs;
  Matrix order(count, count);
  for (int j = 0, top = 0, bottom = count - 1; j < count; ++j) {
    const int pair = ritz.values[top] + tie >= -ritz.values[bottom] ? top++ : bottom--;
    signs.push_back(ritz.values[pair] > 0 ? 1 : -1);
    spectrum.values[j] = std::abs(ritz.values[pair]);
    for (int i = 0; i < count; ++i) order(i, j) = ritz.vectors(i, pair);
  }
  std::sort(spectrum.values.begin(), spectrum.values.end(), std::greater<>());
  combine(vectors, order, spectrum.vectors.all(), executor);
  return signs;
}

}  // namespace duase
