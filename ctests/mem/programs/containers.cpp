// SPDX-License-Identifier: BSD-3-Clause
// Allocates through operator new and std::vector, neither of which should name an object.
#include <thread>
#include <vector>

namespace physics {
double field[1 << 19];

struct Grid {
	std::vector<double> cells;

	__attribute__((noinline)) explicit Grid(int count) : cells(count) // site: vector
	{
	}
};
}

int main()
{
	physics::Grid grid(1 << 19);
	double *volatile plain = new double[1 << 19]; // site: new

	for (int i = 0; i < 1 << 19; i++)
		plain[i] = static_cast<volatile double *>(physics::field)[i] = grid.cells[i];
	delete[] plain;
	std::thread([&plain] { plain = new double[1 << 18](); }).join();
	delete[] plain;
}
