#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/buffer.h"
#include "core/executor.h"

namespace duase {

// Vectors that are multiplied at once, interleaved: entry r of vector j is at lanes * r + j.
// One pass over the edges then serves them all.
using Panel = Buffer<double>;

// Fewer could not tell a repeated value from a single one.
constexpr int kFewestLanes = 2;

enum Side { kLeft = 0, kRight = 1 };

inline Side opposite(Side side) { return side == kLeft ? kRight : kLeft; }

// Per row and per column.
using SideValues = std::array<std::vector<double>, 2>;

// A matrix A that is known only by its products.
class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  // Rows for kLeft, columns for kRight.
  virtual std::size_t size(Side side) const = 0;
  // The side of the Gram matrix. Edges are listed by sender, which favours the right in a near tie.
  virtual Side short_side() const {
    return size(kLeft) + size(kLeft) / 16 < size(kRight) ? kLeft : kRight;
  }
  // The vectors in a panel.
  virtual int lanes() const = 0;
  // y = A x onto kLeft, y = A' x onto kRight, for panels x and y.
  virtual void multiply(Side onto, const double* x, double* y, Executor& executor) const = 0;
  // From the short side to the long one and back. `between` is room for a panel of the long side.
  virtual void multiply_twice(const double* x, double* between, double* y,
                              Executor& executor) const {
    multiply(opposite(short_side()), x, between, executor);
    multiply(short_side(), between, y, executor);
  }
  // Multiplies each row and column by its scale, which must leave no entry far above 1. Returns
  // false, and changes nothing, if the matrix is not held in a way that allows it.
  virtual bool rescale(const SideValues& /*scales*/, Executor& /*executor*/) { return false; }
  // Roughly the multiplications in one product with one vector.
  virtual std::size_t cost() const = 0;
  // Roughly the largest entry, so that squares can be kept from overflowing.
  virtual double magnitude() const = 0;
};

}  // namespace duase
