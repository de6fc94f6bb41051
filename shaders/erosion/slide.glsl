// What has moved is counted in integers: float heights would lose some of it on high ground.

const float UNITS_PER_M = 65536;
