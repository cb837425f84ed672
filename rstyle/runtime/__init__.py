"""What any public call may need around it: argument checks, compilation, threads and progress."""
