! SPDX-License-Identifier: BSD-3-Clause
! kernels SECONDS: the kernels of kernels.c that use memory, as Fortran programs write them.
module arrays
  use iso_fortran_env, only: int64, real64
  implicit none
  integer(int64), parameter :: words = 8 * 2**20, nodes = 2**20, small = 512, steps = 2**16
  real(real64) :: scattered(words), streamed(words / 8, 8), stored(words / 8, 8), cold(words / 8)
  integer(int64) :: hot(small), chased(8, nodes)
  integer(int64), volatile :: seed = 1
  real(real64), volatile :: sink
contains
  subroutine load_at_random(values)
    real(real64), intent(in) :: values(:)
    integer(int64) :: i, at
    real(real64) :: total
    at = iand(seed, words - 1)
    total = 0
    do i = 1, steps
      at = iand(at * 1664525 + 1013904223, words - 1)
      total = total + values(at + 1)
    end do
    seed = at
    sink = total
  end subroutine

  subroutine update_in_cache(counts)
    integer(int64), intent(inout) :: counts(small)
    integer(int64) :: i, at, stride
    stride = ior(seed, 1_int64)
    do i = 1, 8 * steps
      at = iand(i * stride, small - 1) + 1
      counts(at) = counts(at) + i
    end do
  end subroutine

  subroutine chase_indices(links)
    integer(int64), intent(in) :: links(8, nodes)
    integer(int64) :: i, at
    at = iand(seed, nodes - 1) + 1
    do i = 1, steps / 8
      at = links(8, at)
    end do
    seed = at - 1
  end subroutine

  subroutine run(kernel)
    integer, intent(in) :: kernel
    select case (kernel)
    case (1)
      call load_at_random(scattered)
    case (2)
      seed = seed + 1
      sink = sum(streamed(:, iand(seed, 7_int64) + 1))
    case (3)
      call update_in_cache(hot)
    case (4)
      call chase_indices(chased)
    case (5)
      seed = seed + 1
      stored(:, iand(seed, 7_int64) + 1) = sink
    end select
  end subroutine
end module

program kernels
  use arrays
  implicit none
  character(*), parameter :: names(5) = [character(9) :: 'scattered', 'streamed', 'hot', 'chased', 'stored']
  real(real64), parameter :: shares(5) = [0.3d0, 0.25d0, 0.2d0, 0.15d0, 0.1d0]
  real(real64) :: total, seconds(5) = 0, start, now
  character(20) :: argument
  integer(int64) :: i
  integer :: kernel, round

  call get_command_argument(1, argument)
  read (argument, *) total
  ! A store to each page, so that no kernel is timed with its page faults.
  scattered(::512) = 1
  streamed(::512, :) = 1
  stored(::512, :) = 1
  cold(::512) = 1
  do i = 1, nodes
    chased(8, i) = iand((i - 1) * 1664525 + 1013904223, nodes - 1) + 1
  end do

  do round = 1, 5
    do kernel = 1, size(names)
      call cpu_time(start)
      start = start - seconds(kernel)
      do while (seconds(kernel) < total * shares(kernel) * round / 5)
        call run(kernel)
        call cpu_time(now)
        seconds(kernel) = now - start
      end do
    end do
  end do
  print '("{", 5("""", a, """: ", f8.6, ", "), """cold"": 0}")', &
    (trim(names(kernel)), seconds(kernel), kernel = 1, size(names))
end program
