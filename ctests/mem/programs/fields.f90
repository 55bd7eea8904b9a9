! SPDX-License-Identifier: BSD-3-Clause
! A module's array, allocatable ones, and one that libgfortran allocates.
module ocean
  real(8) :: salinity(524288)
  real(8), allocatable :: depth(:)
contains
  subroutine set_up(count)
    integer, intent(in) :: count
    allocate(depth(count)) ! site: allocate
    depth = 1
  end subroutine
end module

program fields
  use ocean
  real(8), allocatable :: u(:), v(:), w(:)
  allocate(u(131072), v(262144), w(393216)) ! site: three
  u = 1
  w = 1
  call set_up(524288)
  salinity = depth
  print *, sum(pack(depth, salinity > 0)) ! site: pack
end program
