"""What every process that collects and runs tests needs: each xdist worker, or pytest itself without xdist.

Every worker pays for every import here, so these modules import little and get plain data from the controller.
"""
