// SPDX-License-Identifier: GPL-2.0
/*
 * ring [RANK SIGNAL]: an MPI job in which each rank talks to every other. With
 * arguments, that rank then sends itself that signal, and the others wait for it.
 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int rank, size, got;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);

	for (int step = 1; step < 3 * size; step++)
		MPI_Sendrecv(&rank, 1, MPI_INT, (rank + step) % size, 0, &got, 1, MPI_INT,
			     (rank + 3 * size - step) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	MPI_Barrier(MPI_COMM_WORLD);

	if (argc == 3 && rank == atoi(argv[1])) {
		printf("%d\n", getpid());
		fflush(stdout);
		raise(atoi(argv[2]));
	}

	/* A wait in MPI would spin, and leave the emulated CPUs no time. */
	if (argc == 3)
		pause();
	return MPI_Finalize();
}
