#include "svd/lanczos.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/error.h"

namespace duase {
namespace {

// What rounding leaves of a Gram residual, against the largest eigenvalue.
constexpr double kRoundingLevel = 1e-14;
// A basis that has been restarted this often is too small for the gaps in the spectrum.
constexpr int kRestartsBeforeGrowth = 12;
constexpr double kGrowthLimitBytes = 1 << 28;
constexpr int kGrowthLimitColumns = 256;

int whole_blocks(double columns, int lanes) {
  return lanes * static_cast<int>(std::ceil(columns / lanes));
}

// A longer basis saves products but costs more to orthogonalise against, so it pays where a
// product is dear for the length of a vector.
int basis_capacity(const Gram& gram, int wanted) {
  const double affordable =
      static_cast<double>(gram.matrix().cost()) / static_cast<double>(gram.size()) / 4;
  return whole_blocks(std::max(1.5 * wanted + 24, std::min(affordable, 64.0)), gram.lanes());
}

class Lanczos {
 public:
  Lanczos(Gram& gram, const Spectrum& known, const Spectrum& rough, int wanted,
          const SolverOptions& options, StartGenerator& generator, Executor& executor)
      : gram_(gram),
        options_(options),
        generator_(generator),
        executor_(executor),
        lanes_(gram.lanes()),
        wanted_(wanted),
        locked_(known.count()),
        largest_known_(locked_ > 0 ? known.values[0] : 0) {
    reserve(basis_capacity(gram, wanted), known.vectors.part(0, locked_));
    if (rough.next_block.count() > 0) {
      resume(rough);
      return;
    }
    fill_random(basis_.part(locked_, lanes_), generator);
    block_ = orthonormalise(basis_.part(0, locked_ + lanes_), lanes_, 0, generator, executor).added;
  }

  Spectrum solve() {
    for (int iteration = 1;; ++iteration) {
      extend();
      const bool is_full = size_ + block_ > capacity_;
      const bool is_last = iteration >= options_.max_iterations;
      if (block_ > 0 && !is_full && !is_last && !is_check_due(iteration)) continue;

      const Eigenpairs ritz = symmetric_eigen(projected_.resized(size_, size_));
      const Verdict verdict = judge(ritz);

      if (verdict.excess <= 1) return ritz_pairs(ritz, verdict.resolved);
      if (is_last) refuse_unconverged(verdict.relative_residual, options_.tol);
      note_progress(iteration, std::log(verdict.excess));
      if (is_full) restart(ritz);
    }
  }

 private:
  struct Verdict {
    int resolved = 0;
    double excess = 0;  // the worst ratio of a residual to what it may be
    double relative_residual = 0;
  };

  void reserve(int capacity, const Columns& kept) {
    const std::size_t free_dimensions = gram_.size() - locked_;
    capacity_ = static_cast<int>(std::min<std::size_t>(capacity, free_dimensions));
    TallMatrix larger(gram_.size(), locked_ + capacity_ + lanes_);
    copy_columns(kept, larger.all());
    basis_ = std::move(larger);
    projected_ = projected_.resized(capacity_, capacity_);
  }

  // As a restart of the run that gave `rough`.
  void resume(const Spectrum& rough) {
    size_ = std::min(rough.count(), worth_keeping(capacity_));
    block_ = lanes_;
    copy_columns(rough.vectors.part(0, size_), basis_.part(0, size_));
    copy_columns(rough.next_block.all(), basis_.part(size_, block_));
    for (int pair = 0; pair < size_; ++pair) {
      projected_(pair, pair) = rough.values[pair] * rough.values[pair];
    }
  }

  int worth_keeping(int pairs) const { return wanted_ + (pairs - wanted_) * 2 / 5; }

  // Multiplies the newest block, and makes the next block from what is new in the product.
  void extend() {
    const int first = locked_ + size_;
    gram_.multiply(basis_.part(first, block_), basis_.part(first + block_, block_));
    const Expansion expansion = orthonormalise(basis_.part(0, first + 2 * block_), block_,
                                               locked_ + coupled_from_, generator_, executor_);
    coupling_ = Matrix(expansion.added, block_);
    for (int j = 0; j < block_; ++j) {
      for (int i = 0; i < size_ + block_; ++i) {
        projected_(i, size_ + j) = expansion.coefficients(locked_ + i, j);
      }
      for (int i = 0; i < expansion.added; ++i) {
        coupling_(i, j) = expansion.coefficients(first + block_ + i, j);
      }
    }
    coupled_from_ = size_;
    size_ += block_;
    block_ = expansion.added;
  }

  // The norm of G v - theta v for a Ritz pair, which lies wholly along the next block.
  double gram_residual(const Eigenpairs& ritz, int pair) const {
    double squared = 0;
    for (int i = 0; i < coupling_.rows(); ++i) {
      double component = 0;
      for (int j = 0; j < coupling_.columns(); ++j) {
        component += coupling_(i, j) * ritz.vectors(coupled_from_ + j, pair);
      }
      squared += component * component;
    }
    return std::sqrt(squared);
  }

  Verdict judge(const Eigenpairs& ritz) const {
    const double top = singular_value(ritz, 0);
    const double largest = std::max(top, largest_known_);
    const double zero = zero_level(largest, options_.tol);
    const double blurred = std::max(zero, top * std::max(1e-3, 4 * kRoundingLevel / options_.tol));
    Verdict verdict;
    while (verdict.resolved < std::min(wanted_, size_) &&
           singular_value(ritz, verdict.resolved) > blurred) {
      ++verdict.resolved;
    }
    for (int pair = 0; pair < verdict.resolved; ++pair) {
      const double value = singular_value(ritz, pair);
      // Vectors that a later run must look past have to be exact to rounding.
      const double enough =
          std::max(residual_allowed(value, largest, options_.tol), options_.slack * value);
      const double allowed = verdict.resolved < wanted_ ? 0 : value * enough;
      const double residual = gram_residual(ritz, pair);
      verdict.excess =
          std::max(verdict.excess, residual / std::max(allowed, kRoundingLevel * top * largest));
      verdict.relative_residual = std::max(verdict.relative_residual, residual / value / largest);
    }
    return verdict;
  }

  static double singular_value(const Eigenpairs& ritz, int pair) {
    return std::sqrt(std::max(0.0, ritz.values[pair]));
  }

  // A check costs about size^3, and more while that is small. It is made when that is small beside
  // the steps since the last, unless the rate so far says that it would fail.
  bool is_check_due(int iteration) const {
    if (size_ < wanted_ + lanes_) return false;
    // Only a resumed run is this far after one step, and it may have had little left to do.
    if (iteration == 1) return true;
    const double step_cost = static_cast<double>(gram_.matrix().cost()) +
                             static_cast<double>(gram_.size()) * (locked_ + size_) / 2;
    const double steps = iteration - checked_at_;
    const double check_cost = (2.0 * size_ + 80) * size_ * size_;
    if (checked_at_ > 0 && steps * rate_ >= distance_) return steps * step_cost >= check_cost / 2;
    return steps * step_cost >= 8 * check_cost;
  }

  // `distance` is the logarithm of the factor by which the worst residual has yet to fall.
  void note_progress(int iteration, double distance) {
    if (checked_at_ > 0) rate_ = 1.2 * (distance_ - distance) / (iteration - checked_at_);
    checked_at_ = iteration;
    distance_ = distance;
    farthest_ = std::max(farthest_, distance);
    progress_ = std::max(progress_, 1 - distance / farthest_);
    executor_.set_progress(progress_);
  }

  // Keeps the best Ritz vectors and the next block.
  void restart(const Eigenpairs& ritz) {
    const int kept = size_ - whole_blocks(size_ - worth_keeping(size_), lanes_);
    combine(basis_.part(locked_, size_), ritz.vectors, basis_.part(locked_, kept), executor_);
    copy_columns(basis_.part(locked_ + size_, block_), basis_.part(locked_ + kept, block_));
    projected_ = Matrix(capacity_, capacity_);
    for (int pair = 0; pair < kept; ++pair) projected_(pair, pair) = ritz.values[pair];
    size_ = kept;
    coupled_from_ = 0;

    const double bytes = 8.0 * static_cast<double>(gram_.size()) * capacity_;
    if (++restarts_ % kRestartsBeforeGrowth == 0 && 2 * capacity_ <= kGrowthLimitColumns &&
        2 * bytes <= kGrowthLimitBytes) {
      reserve(2 * capacity_, basis_.part(0, locked_ + size_ + block_));
    }
  }

  Spectrum ritz_pairs(const Eigenpairs& ritz, int count) const {
    Spectrum found{{}, TallMatrix(gram_.size(), count)};
    for (int pair = 0; pair < count; ++pair) found.values.push_back(singular_value(ritz, pair));
    combine(basis_.part(locked_, size_), ritz.vectors, found.vectors.all(), executor_);
    if (options_.slack > 0 && locked_ == 0 && block_ == lanes_) {
      found.next_block = TallMatrix(gram_.size(), block_);
      copy_columns(basis_.part(size_, block_), found.next_block.all());
    }
    return found;
  }

  Gram& gram_;
  const SolverOptions& options_;
  StartGenerator& generator_;
  Executor& executor_;
  int lanes_;
  int wanted_;
  int locked_;
  double largest_known_;

  // The known vectors, then `size_` that have been multiplied, then the next `block_`.
  TallMatrix basis_;
  int capacity_ = 0;
  int size_ = 0;
  int block_ = 0;
  int coupled_from_ = 0;  // the first vector whose product reaches the next block
  Matrix projected_;      // V' G V
  Matrix coupling_;       // the next block's share of the last product
  int restarts_ = 0;

  int checked_at_ = 0;
  double distance_ = 0;
  double rate_ = 0;
  double farthest_ = 0;
  double progress_ = 0;
};

}  // namespace

double residual_allowed(double value, double largest, double tol) {
  // The margin is for the rounding between this estimate and the true residual.
  return std::min(0.9 * tol * largest, 1e-5 * value);
}

double zero_level(double largest, double tol) { return largest * std::min(1e-11, tol / 2); }

void refuse_unconverged(double relative_residual, double tol) {
  std::ostringstream message;
  message.precision(2);
  message << "The decomposition did not converge: the residual reached " << relative_residual
          << " times the largest singular value, and `tol` is " << tol
          << ". Raise `tol`, or ask for another number of dimensions.";
  throw Error(message.str());
}

Spectrum run_lanczos(Gram& gram, const Spectrum& known, Spectrum rough, int wanted,
                     const SolverOptions& options, StartGenerator& generator, Executor& executor) {
  Lanczos lanczos(gram, known, rough, wanted, options, generator, executor);
  rough = {};
  return lanczos.solve();
}

}  // namespace duase
