#include "facts/lexicon.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text_map.h"

namespace keepstone {
namespace {

struct Listing {
  Lexical is;
  std::string_view words;
};

constexpr auto kListings = std::to_array<Listing>({
    {Lexical::determiner,
     "a all an another any both each either enough every few less lots many more most much "
     "neither no other own plenty same several some such that the these this those"},
    {Lexical::possessive, "her his its my our their your"},
    {Lexical::pronoun,
     "anybody anyone anything everybody everyone everything he hers herself him himself i it "
     "itself me mine myself nobody none nothing others ours ourselves she somebody someone "
     "something theirs them themselves they u us we what whatever which who whoever whom whose "
     "y'all ya you yours yourself yourselves"},
    {Lexical::preposition,
     "about above across after against along among around as at before behind below beside "
     "besides between beyond by despite down during except for from in inside into like near "
     "of off on onto out outside over past per since than through throughout till to toward "
     "towards under until up upon via with within without"},
    {Lexical::conjunction,
     "although and because but cause cuz how if nor or plus so though unless when whenever "
     "where whereas wherever whether while why"},
    {Lexical::auxiliary,
     "am are be been being can cannot could did do does doing gonna gotta had has have having "
     "is may might must shall should wanna was were will would"},
    {Lexical::adverb,
     "abroad actually afterward afterwards again ago ahead almost alone along already also "
     "always anymore anytime anywhere apart aside away back currently downtown earlier else "
     "even ever everyday everywhere far finally first firsthand forever forward further here "
     "however indoors instead just kinda lately later least longer maybe meanwhile never "
     "nonstop not now nowadays nowhere often once online only otherwise outdoors overall "
     "overseas perhaps pretty quite rather really recently someday sometime sometimes "
     "somewhere soon sorta still super then there together too twice upstairs usually very "
     "well yet"},
    {Lexical::interjection,
     "ah alright anyway anyways aw aww awww btw bummer bye cheers congrats congratulations "
     "dear fyi goodbye gosh hah haha hello hey hi hmm lol nah nope oh ok okay omg oof ooh ouch "
     "phew please sorry thank thanks thx ugh uh um whoa woah woohoo wow yay yea yeah yep yes "
     "yum yup"},
    {Lexical::verb,
     "accept achieve add admire adopt adore afford agree aim allow announce appear apply "
     "appreciate arrange arrive ask assist attend avoid bake become begin believe belong bet "
     "bond book borrow break bring build buy call cancel care carry catch celebrate change "
     "chase chat check cherish chill choose clean climb close coach collect come commute "
     "compete complete connect consider continue contribute cook cost cover crash create cut "
     "dance deal decide deploy describe deserve design develop diagnose die discover discuss "
     "dislike donate draw dream drink drive drop earn eat embrace encourage end enjoy enrol "
     "enroll ensure expand expect experiment explain explore express face fail fall feed "
     "feel fight figure fill find finish fix fly focus follow forget gain get give go grab "
     "graduate grow guess handle hang happen hate head hear help hike hire hit hold hope "
     "host hurt imagine improve include increase injure inspire install intend introduce "
     "invest invite involve join jump keep know land last launch lay lead learn leave lend "
     "let like listen live look lose love maintain make manage marry matter mean meet "
     "mention migrate miss motivate move name need note notice offer open order organise "
     "organize overcome own paint participate pass pay perform pick plan plant play practice "
     "practise prefer prepare present promise promote provide publish pull pursue push put "
     "quit raise reach read realise realize receive recommend record recover reduce reflect "
     "relax release relocate rely remember remind remove rent repair replace require rescue "
     "research resign retire return ride run save say score search see seek seem sell send "
     "serve set settle share ship shoot show sign sing sit sleep smoke sound speak spend "
     "spread stand start stay steal stick stop store struggle study succeed suffer suggest "
     "support suppose swim switch take talk teach tell tend test think throw touch track "
     "train travel treat trust try turn understand unwind update upgrade use value visit "
     "volunteer wait wake walk want wash watch wear weigh win wish wonder work worry write"},
    {Lexical::adjective,
     "able abstract active actual additional alive amazed amazing annual asleep authentic "
     "awake aware awesome awful bad beautiful beloved best better big bigger biggest black "
     "blue brave breathtaking brief bright brilliant broad brown busier busy calm calming "
     "canine captivating caring casual certain challenging cheap classic clear close closer "
     "clueless cold comforting common confident consistent constant contemporary convenient "
     "cool cosy cozy crazy creative crucial curious current cute daily dark dead deep "
     "delicious different difficult digital diverse done due eager early easier easy elder "
     "eldest emotional empowering encouraging entire epic essential excellent exciting "
     "expensive extra fair faithful familiar fantastic fascinating fast fav fave favorite "
     "favourite feline fellow final fine former fortunate four-legged free fresh friendly "
     "fulfilling full fun funnier funny furry game-changing general gentle glad global good "
     "gorgeous grand gray great green grey half handy happier hard harder healthier healthy "
     "heartwarming heavier heavy hectic high higher homemade hot huge humbling hungry ideal "
     "important incredible indoor initial inspiring intense interested interesting "
     "international intimate junior keen key kind large larger last late latest lighter "
     "little live local lonely long lovely loving low lucky magical main major mental middle "
     "modern monthly motivating nasty natural nearby neat necessary new newest next nice "
     "normal old older oldest open orange original outdoor overnight particular passionate "
     "perfect persistent personal physical pink popular positive possible potential precious "
     "previous pricey primary private professional proper psyched public pumped purple quick "
     "quiet rare ready real recent red refreshing regular relaxing remote rewarding rich "
     "right rigid rough safe satisfying scary second senior separate serious short sick "
     "similar simple single sleepy slow small smaller smart smooth social soft solid solo "
     "special specific speechless stoked strange strong stronger stuck stunning sure surreal "
     "sweet tall tasty terrible therapeutic third thirsty thrilling tight tiny top total "
     "tough traditional trans trendy tricky true unique unreal unsure upcoming uplifting "
     "usual various vibrant vintage virtual visual vital warm weekly weird white whole "
     "wicked wide wild wonderful worse worst worth wrong yellow young younger youngest yummy"},
    {Lexical::vague,
     "ability acceptance access accomplishment achievement act action activity addition "
     "adventure advice age amount answer appreciation approach area arrangement aspect "
     "assistance atmosphere attention attitude awareness balance base basis beast beauty "
     "beginning benefit bit biz blast blessing blow bond bonus boost born bottom break buddy "
     "bunch care case cause challenge chance change chapter chat cheer chill choice "
     "combination comfort comment commitment comp companion compassion concept concern "
     "confidence connection content context control conversation couple courage creation "
     "creativity deal decision dedication depth desire detail determination difference "
     "difficulty direction discussion doubt dream drive dude edge edition effect effort "
     "element emotion encouragement end energy enthusiasm environment escape event example "
     "excitement experience eye face fact factor faith fam fan fave favorite favourite "
     "feature feedback feeling field flexibility focus folk form freedom front fulfillment "
     "future gal game-changer gang go goal gratitude grip grit ground group growth guidance "
     "guy hand hang happiness head heart height help highlight hit hold hope hug human "
     "hurdle idea image imagination impact importance impression improvement influence info "
     "information insight inspiration instance intensity interest issue item journey joy "
     "kick kind kindness knowledge lack laugh lesson level life light line list living load "
     "location look lot love luck magic man material matter mean meaning memory mess message "
     "method mile milestone mind mindset mission mix moment mood motivation move name need "
     "news note notice nudge number object obstacle offer one opinion opportunity option "
     "order outcome outlet outlook pace pair part passion path patience pattern peace "
     "peacefulness people period perseverance person perspective photo pic picture piece "
     "pity place plan pleasure plunge point positivity possibility potential power presence "
     "pressure priority pro prob problem process progress purpose push quality question "
     "range ratio reaction reality reason recommendation regard relief reminder requirement "
     "resilience resource response rest result reward ride right risk rock role round rush "
     "satisfaction scene schedule section self sense serenity session set setback shape "
     "share shot side sight sign situation skill smile snag solution sort soul sound source "
     "space spark speaker speed spirit spot start state step stop story strategy strength "
     "structure struggle stuff style subject success suggestion support surge surprise "
     "system talk task taste technique term theme thing thought thrill tip ton topic total "
     "touch track treat trouble try turn twist type understanding update usage use user "
     "value variety version vibe view vision voice way weakness while win wonder word work "
     "world"},
    {Lexical::noun,
     "air animal bed book breakfast bus car church city class coffee color colour community "
     "culture dinner education energy fantasy film flower food game garden guitar gym "
     "history home house kitchen laughter lunch milk money movie nature news novel ocean "
     "park party phone piano plant practice price rain recipe rent school science sea shop "
     "sleep snow society song sport store stress summer sun sunset tea technology town "
     "traffic train tree video water weather wine woman"},
    {Lexical::time,
     "afternoon apr april aug august autumn date day dec decade december evening feb february "
     "fortnight fri friday hour jan january jul july jun june march may midnight minute mon "
     "monday month morning night noon nov november oct october pm saturday season sep sept "
     "september spring summer sunday thu thur thurs thursday time today tomorrow tonight tue "
     "tues tuesday wed wednesday week weekday weekend winter year yesterday"},
    {Lexical::kin,
     "aunt auntie baby boss boyfriend brother brother-in-law child classmate co-founder "
     "co-worker cofounder colleague cousin coworker dad daddy daughter ex family father "
     "father-in-law fiance fiancee fiancé fiancée flatmate friend girlfriend godfather "
     "godmother grandad grandchild granddaughter grandfather grandma grandmother grandpa "
     "grandparent grandson granny housemate husband kid landlady landlord mama manager mentor "
     "mom mommy mother mother-in-law mum nan neighbor neighbour nephew niece pal papa parent "
     "partner roommate sibling sister sister-in-law son spouse stepdaughter stepfather "
     "stepmother stepson teammate toddler twin uncle wife workmate"},
    {Lexical::animal,
     "beagle bird budgie bulldog bunny cat chihuahua collie corgi dachshund dog doggo ferret "
     "gecko gerbil goat goldfish greyhound hamster horse husky kitten kitty lab labrador "
     "lizard parrot pet pony poodle pug pup puppy rabbit retriever shepherd snake spaniel "
     "tabby terrier tortoise turtle whippet"},
    {Lexical::job,
     "accountant actor actress analyst architect artist assistant attorney author baker "
     "banker barber barista barrister bartender biologist builder butcher carpenter cashier "
     "chef chemist clerk coach consultant contractor cook counsellor counselor dentist "
     "designer developer director doctor driver economist editor electrician engineer "
     "entrepreneur farmer firefighter florist founder freelancer gardener gp hairdresser "
     "illustrator instructor intern journalist judge lawyer lecturer librarian manager "
     "marketer mechanic midwife musician nurse officer paramedic pharmacist photographer "
     "physician physicist physio physiotherapist pilot plumber professor programmer "
     "psychiatrist psychologist receptionist researcher scientist soldier solicitor "
     "specialist student surgeon teacher technician therapist trainer translator tutor vet "
     "veterinarian waiter waitress worker writer"},
    {Lexical::work,
     "api app backend business career client codebase college company contract customer "
     "database deadline degree deployment dissertation employee employer exam framework "
     "frontend internship interview investor job monorepo office pipeline production project "
     "promotion release repo repository resume salary server shift staging startup thesis "
     "university"},
    {Lexical::health,
     "adhd allergic allergy anaemia anemia ankle antibiotic arthritis asthma asthmatic autism "
     "blood cancer celiac cholesterol chronic coeliac dentist depression diabetes diabetic "
     "diagnose diagnosis diet disease disorder doctor dose eczema epilepsy epileptic epipen "
     "gastritis health hypertension illness inhaler injure injury insomnia insulin intolerance "
     "intolerant knee medication medicine mg migraine penicillin physio physiotherapy "
     "pregnancy pregnant prescription smoke smoking sober surgery symptom therapist therapy "
     "vaccine"},
    {Lexical::ailment,
     "cold cough covid fever flu hangover headache hungover jetlag nausea nauseous sick sore "
     "sprain toothache unwell"},
    {Lexical::pursuit,
     "acting adoption archery art astronomy baking ballet baseball basketball beekeeping "
     "biking birdwatching blogging bouldering bowling boxing budgeting calligraphy camping "
     "canoeing chess climbing coding coffee composting cooking counseling counselling "
     "crafting cricket crochet cycling dance dancing diving drawing embroidery exercise "
     "fashion filmmaking fishing fitness football gaming gardening golf hiking hockey "
     "hunting investing jazz jogging journaling judo karate kayaking kickboxing knitting "
     "marathon marketing meditation mentoring mountaineering music networking painting "
     "parenting photography pilates poetry politics pottery programming quilting reading "
     "recycling rowing rugby running sailing screenwriting sculpting sewing shopping singing "
     "skateboarding skating skiing smoking snorkeling snowboarding soccer surfing swimming "
     "taekwondo teaching tennis training travel traveling travelling volleyball volunteering "
     "walking wedding weightlifting woodworking writing yoga"},
    {Lexical::feeling,
     "afraid angry anxious ashamed bored bummed burnt depressed devastated disappointed "
     "drained ecstatic elated embarrassed excited exhausted frustrated furious grateful grief "
     "grieve guilty happy heartbroken homesick hopeful hopeless jealous lonely miserable "
     "nervous overjoyed overwhelmed proud relieved sad scared stressed terrified thankful "
     "thrilled tired upset worried"},
    {Lexical::liking,
     "adore detest dislike enjoy fan favorite favourite fond hate like love prefer preference"},
    {Lexical::milestone,
     "adopt adoption born diagnose die divorce divorced engaged founded funeral graduate "
     "hire launch married marry move pregnant promote promotion publish quit relocate resign "
     "retire transition wedding win"},
    {Lexical::place_name,
     "africa alaska america amsterdam angeles antarctica argentina arizona asia athens atlanta "
     "australia austria bali bangkok bangladesh barcelona beijing belgium berlin boston brazil "
     "britain brussels budapest bulgaria cairo california canada chicago chile china colombia "
     "colorado copenhagen croatia cuba czechia delhi denmark denver detroit dubai dublin "
     "edinburgh egypt england estonia ethiopia europe finland florida france francisco germany "
     "ghana glasgow greece hawaii helsinki hungary iceland india indonesia iran iraq ireland "
     "israel istanbul italy jamaica japan kenya korea kyoto lagos latvia lisbon lithuania "
     "london madrid malaysia manchester melbourne mexico miami michigan milan montreal morocco "
     "moscow mumbai munich nairobi nepal netherlands nigeria norway nyc ohio oregon osaka oslo "
     "pakistan paris peru philippines poland portland portugal prague rio romania rome russia "
     "scotland seattle seoul serbia shanghai singapore slovakia slovenia spain stockholm "
     "sweden switzerland taiwan tanzania texas thailand tokyo toronto turkey uk ukraine usa "
     "utah vancouver venice vienna vietnam wales warsaw york zurich"},
    {Lexical::demonym,
     "african american arabic asian australian brazilian british canadian chinese dutch "
     "english european french german greek indian irish italian japanese korean mediterranean "
     "mexican polish portuguese russian scottish spanish swedish swiss thai turkish vietnamese"},
    {Lexical::place_word,
     "avenue bay beach bridge canyon castle city coast county desert falls forest island "
     "islands lake mount mountain mountains mt park river road square street tower town trail "
     "valley"},
    {Lexical::organisation_word,
     "academy agency airlines amazon association bank center centre church clinic club co "
     "college company corp corporation council foundation gmbh google group hospital ibm inc "
     "institute labs llc ltd microsoft ministry museum nasa netflix nhs school society studio "
     "studios university"},
    {Lexical::honorific, "aunt auntie dr grandma grandpa miss mr mrs ms prof professor sir uncle"},
    {Lexical::tool,
     "aws cmake debian django docker emacs fastapi git github gitlab golang graphql javascript "
     "kafka kotlin kubernetes linux macos mongodb mysql neovim nginx npm pnpm postgres "
     "postgresql pytest python redis sqlite terraform typescript ubuntu vim vscode"},
});

}  // namespace

bool WordClasses::has_any(std::initializer_list<Lexical> some) const {
  return std::ranges::any_of(some, [&](Lexical one) { return has(one); });
}

WordClasses classes_of(std::string_view word) {
  static const TextMap<WordClasses> known = [] {
    TextMap<WordClasses> all;
    for (const auto& [is, words] : kListings) {
      for (const auto listed : std::views::split(words, ' '))
        all[std::string(std::string_view(listed))].add(is);
    }
    return all;
  }();
  const auto found = known.find(word);
  return found == known.end() ? WordClasses() : found->second;
}

}  // namespace keepstone
