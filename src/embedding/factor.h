#pragma once

#include <cstddef>
#include <vector>

#include "core/executor.h"
#include "linalg/row_batch.h"

namespace duase {

// One side of a low-rank fit, held by rows, which are padded with zeros to `width()`. The small
// matrices that go with it have that many rows.
class Factor {
 public:
  using Rows = std::vector<std::size_t>;

  Factor() = default;
  Factor(std::size_t rows, std::size_t rank)
      : rows_(rows), rank_(rank), width_(padded_width(rank)), values_(rows * width_) {}

  std::size_t rows() const { return rows_; }
  std::size_t rank() const { return rank_; }
  std::size_t width() const { return width_; }
  double* operator[](std::size_t row) { return &values_[width_ * row]; }
  const double* operator[](std::size_t row) const { return &values_[width_ * row]; }

  // Takes `scale` times a matrix that is held by columns.
  void read_columns(const double* columns, double scale);

  // With F for some rows of this factor, and P for the same rows of a panel: sum += F'F,
  void add_gram(const Rows& rows, double* sum) const;
  // sum += F'P,
  void add_panel_products(const Rows& rows, const double* panel, std::size_t lanes,
                          double* sum) const;
  // P += scale F matrix,
  void add_to_panel(const Rows& rows, const double* matrix, double scale, std::size_t lanes,
                    double* panel) const;
  // and F = F (whole - part)^-1, for Gram matrices.
  void solve(const Rows& rows, const std::vector<double>& whole, const double* part);

  // image += scale matrix vector
  void add_image(const double* matrix, const double* vector, double scale, double* image) const;

 private:
  std::size_t rows_ = 0;
  std::size_t rank_ = 0;
  std::size_t width_ = 0;
  std::vector<double> values_;
};

// b'a, which is width x width.
std::vector<double> cross_product(const Factor& a, const Factor& b, Executor& executor);

// Makes the columns of x orthonormal, and changes y so that x y' stays as it is.
void orthonormalise(Factor& x, Factor& y, Executor& executor);

// part whole^-1 part, for Gram matrices. If `part` holds a share h of a direction, this holds h^2.
std::vector<double> square_share(const std::vector<double>& part, const std::vector<double>& whole,
                                 std::size_t rank);

// The Frobenius norm of x y' - new_x new_y', against that of the second.
double relative_distance(const Factor& x, const Factor& y, const Factor& new_x, const Factor& new_y,
                         Executor& executor);

}  // namespace duase
