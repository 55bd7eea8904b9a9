! SPDX-License-Identifier: BSD-3-Clause
! Fortran's arrays of derived types. Each has one hot field.
module universe
  implicit none
  integer(8), parameter :: count = 65536
  type body
    integer(8) :: id = 0, mass = 0, charge = 0
    real(8) :: position(13) = 0
  end type
  type world
    integer :: size
    type(body), allocatable :: bodies(:)
  end type
  type(body), allocatable :: shared(:)
end module

program records
  use universe
  implicit none
  type(body), allocatable :: Local(:)
  type(world) :: earth
  integer(8) :: i, step
  integer :: turn
  real :: start, now

  allocate(Local(0:count - 1))
  allocate(shared(0:count - 1))
  allocate(earth%bodies(0:count - 1))
  i = 0
  do turn = 1, 3
    call cpu_time(start)
    now = start
    do while (now < start + 0.1)
      do step = 1, count
        if (turn == 1) i = iand(5 * i + 1 + Local(i)%id, count - 1)
        if (turn == 2) i = iand(5 * i + 1 + shared(i)%mass, count - 1)
        if (turn == 3) i = iand(5 * i + 1 + earth%bodies(i)%charge, count - 1)
      end do
      call cpu_time(now)
    end do
  end do
  print *, i
end program
