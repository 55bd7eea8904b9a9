// SPDX-License-Identifier: BSD-3-Clause
// C++'s arrays of structures. Each has one hot field.
#include <ctime>
#include <memory>
#include <string>
#include <vector>

static const long count = 1 << 16;
volatile long sink;

struct Entity {
	long id = 0;
};

struct Body : Entity {
	static int made;
	std::string name;
	long mass = 0, charge = 0;
};

template <typename Value> static void sum(Value value)
{
	for (const clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
		long total = 0;

		for (long i = 0; i < count; i++)
			total += value(i);
		sink = total;
	}
}

struct World {
	Body *members;

	World()
	{
		members = new Body[count];
	}
};

int main()
{
	std::vector<Body> contained(count);
	auto owned = std::unique_ptr<Body[]>(new Body[count]);
	static World world;

	sum([&](long i) { return contained[i].id; });
	sum([&](long i) { return owned[i].mass; });
	sum([&](long i) { return world.members[i].charge; });
}
