// A thread that keeps one core busy until its process ends.
for (;;);
